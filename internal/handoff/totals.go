package handoff

import (
	"fmt"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/plaintext"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/queue"
)

// Totals sums up a review.
type Totals struct {
	Rounds      int          `json:"rounds"`
	Comments    int          `json:"comments"`
	Resolved    int          `json:"resolved"`
	EditsLanded int          `json:"editsLanded" jsonschema:"threads that were accepted, or that the agent reported as applied, and are still resolved"`
	Deferred    int          `json:"deferred" jsonschema:"threads that the agent deferred, and that still wait for an answer"`
	Files       []string     `json:"files"`
	Open        []OpenThread `json:"open"`
}

// An OpenThread names a comment that is still open.
type OpenThread struct {
	ID      string `json:"id"`
	Where   string `json:"where"`
	Comment string `json:"comment"`
}

// Summarise returns a workspace's totals, as a party may read them.
func Summarise(w *review.Workspace, by queue.Party) (Totals, error) {
	totals := Totals{Files: []string{}, Open: []OpenThread{}}
	tally, err := w.Runs.Tally()
	if err != nil {
		return totals, err
	}
	totals.Rounds, totals.EditsLanded = tally.Rounds, tally.Applied
	stored, err := w.Store.All()
	if err != nil {
		return totals, err
	}
	for _, t := range stored {
		if t.Accepted && t.Resolved {
			totals.EditsLanded++
		}
	}
	status, err := w.Runs.Status()
	if err != nil {
		return totals, err
	}
	listing, err := List(w, Filter{All: true, By: by})
	totals.Deferred, totals.Comments = len(status.Deferred), len(listing.Threads)
	for _, t := range listing.Threads {
		if n := len(totals.Files); t.File != "" && (n == 0 || totals.Files[n-1] != t.File) {
			totals.Files = append(totals.Files, t.File)
		}
		if t.ResolvedAt != nil {
			totals.Resolved++
		} else {
			totals.Open = append(totals.Open, OpenThread{t.ID, Location(t.File, t), plaintext.OneLine(Gist(t))})
		}
	}
	return totals, err
}

func (t Totals) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s, %s, %s landed, %d deferred, %s.\n", Count(t.Rounds, "round"), Count(t.Comments, "comment"),
		Count(t.EditsLanded, "edit"), t.Deferred, Count(len(t.Files), "file"))
	if len(t.Open) == 0 {
		out.WriteString("Nothing is still open.\n")
	} else {
		fmt.Fprintf(&out, "Still open (%d):\n", len(t.Open))
	}
	for _, open := range t.Open {
		fmt.Fprintf(&out, "  %s: %s [%s]\n", open.Where, queue.PlainMentions(open.Comment), ShortID(open.ID))
	}
	return out.String()
}
