package lsp

import (
	"os"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"go.lsp.dev/protocol"
)

func TestTheServerAnswersWhileAnotherProcessHoldsTheLock(t *testing.T) {
	p, u := planProject(t)
	id := p.suggest("docs/plan.md", "Monday", "Friday")
	e := p.edit(session{}, "docs/plan.md")
	lock := flock.New(p.Abs(".sidenote/lock"))
	check(t, lock.Lock())
	check(t, e.choose(u, "Monday", "Apply suggestion: “Friday”"))
	p.write("docs/plan.md", e.text(u))
	e.save(u)
	e.close(u)
	e.open(u)
	e.run(nil, "sidenote.threads", u)
	equal(t, p.thread(id).Resolved, false)

	// A writer that had given up after its 30 seconds would leave the thread open for good.
	check(t, lock.Unlock())
	await(t, func() bool { return p.thread(id).Resolved }, true)
}

func TestACommandReachesOnlyItsOwnDocumentsThread(t *testing.T) {
	p, u := planProject(t)
	id := p.suggest("docs/plan.md", "Monday", "Friday")
	sharer := p.edit(session{}, "docs/plan.md")
	sharer.run(nil, "sidenote.share", u)
	sharer.awaitHeard(protocol.MethodWindowShowMessage, "Shared 1 thread on docs/plan.md. Whoever can read")
	check(t, os.CopyFS(p.Abs("v2"), os.DirFS(p.Abs("docs"))))
	e := p.edit(session{}, "docs/plan.md", "v2/plan.md")
	e.run(nil, "sidenote.apply", p.uri("v2/plan.md"), map[string]string{"id": id})
	equal(t, []string{e.text(u), e.text(p.uri("v2/plan.md"))}, []string{plan, strings.Replace(plan, "Monday", "Friday", 1)})
}
