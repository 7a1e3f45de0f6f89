package runs

import (
	"slices"

	"github.com/sidenote-lsp/sidenote/internal/review/store"
	"github.com/sidenote-lsp/sidenote/internal/review/tree"
)

// A Scope narrows a Send to some files or folders, or to some threads. Empty, it is everything.
type Scope struct {
	Files   []string
	Threads []store.Key
	// Except is kept back for a later Send.
	Except []store.Key
	// From is the document that the reviewer is looking at, or "." for none. If an agent waits for a verdict on it, the Send
	// is for that agent alone. Else it leaves out all that agents wait on, which is being read elsewhere.
	From string
}

// HasFile reports whether a file is one of Files, or in one of them.
func (s Scope) HasFile(file string) bool {
	return len(s.Files) == 0 || slices.ContainsFunc(s.Files, func(top string) bool { return tree.Within(file, top) })
}

// takes reports whether a Send is about a file. A plan is left out of a Send of everything once nobody asks about it.
func (asks Asks) takes(scope Scope, file string) bool {
	ask, isAsked := asks.Of(file)
	switch own, _ := asks.Of(scope.From); {
	case !scope.HasFile(file):
		return false
	case scope.From == "":
		return !tree.IsPlan(file) || isAsked || slices.Contains(scope.Files, file) || len(scope.Threads) > 0
	case own.Live:
		return slices.Contains(own.Files, file)
	case tree.IsPlan(scope.From):
		return file == scope.From
	}
	return !ask.Live && !tree.IsPlan(file)
}

// addressed returns the asks that hear a Send's message or approval even if they get no comment. One that is no longer
// live must be named, unless it is the last that was made and nobody else waits.
func (asks Asks) addressed(scope Scope) (heard Asks) {
	anyLive := slices.ContainsFunc(asks, func(ask Ask) bool { return ask.Live })
	for i, ask := range asks {
		named := slices.ContainsFunc(ask.Files, scope.HasFile) && (ask.Live || len(scope.Files) > 0 || !anyLive && i == len(asks)-1)
		if scope.From == "" && named || slices.Contains(ask.Files, scope.From) {
			heard = append(heard, ask)
		}
	}
	return heard
}

// A parcel is one batch of a Send: that of an ask, or with the zero Ask the rest.
type parcel struct {
	ask     Ask
	threads []store.Thread
}

// parcels divides a Send's threads among the asks, so that none is given another's.
func (asks Asks) parcels(scope Scope, d Decision, threads []store.Thread) (all []parcel) {
	at := func(ask Ask) *parcel {
		i := slices.IndexFunc(all, func(p parcel) bool { return p.ask.ID == ask.ID })
		if i < 0 {
			i, all = len(all), append(all, parcel{ask: ask})
		}
		return &all[i]
	}
	heard := asks.addressed(scope)
	if d.speaks() {
		for _, ask := range heard {
			at(ask)
		}
		// Only an ask takes a plan's batch, so a plan that was abandoned must not swallow what is meant for any agent.
		isMeant := func(ask Ask) bool {
			return ask.Live || !tree.IsPlan(ask.Files[0]) || scope.From != "" || len(scope.Files) > 0
		}
		if !slices.ContainsFunc(heard, isMeant) {
			at(Ask{})
		}
	}
	for _, t := range threads {
		ask, _ := asks.Of(t.File())
		if _, isHeard := heard.withID(ask.ID); d.Approve && ask.ID != "" && !isHeard {
			continue // To send its comments would be to approve it too.
		}
		p := at(ask)
		p.threads = append(p.threads, t)
	}
	return all
}

// UnsentFrom returns the threads that a Send from a document takes. See [Scope.From].
func (s Status) UnsentFrom(from string) []store.Key {
	return slices.DeleteFunc(slices.Clone(s.open), func(key store.Key) bool { return !s.Asks.takes(Scope{From: from}, key.File) })
}
