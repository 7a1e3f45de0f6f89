package lsp

import (
	"os"
	"testing"

	"go.lsp.dev/protocol"
)

func TestCommentsFollowARename(t *testing.T) {
	p, old := planProject(t)
	p.comment("docs/plan.md", "nobody yet", "Who?")
	e := p.edit(session{})
	e.shows(old, "7 [nobody yet] Ada: Who?")

	check(t, os.Rename(p.Abs("docs/plan.md"), p.Abs("road map.md")))
	e.shows(p.uri("road map.md"), "7 [nobody yet] Ada: Who?")
	e.shows(old)
}

func TestTheEditorsWordSettlesARenameThatIsInDoubt(t *testing.T) {
	p, old := planProject(t)
	p.comment("docs/plan.md", "nobody yet", "Who?")
	p.write("twin.md", plan)
	check(t, os.Rename(p.Abs("docs/plan.md"), p.Abs("road map.md")))
	e := p.edit(session{})
	await(t, func() bool {
		list := e.published(old)
		return len(list) == 1 && list[0].Severity == protocol.DiagnosticSeverityWarning
	}, true)
	contains(t, string(e.published(old)[0].Message.(protocol.String)), "The file is gone", "sidenote move --from")

	renamed := p.uri("road map.md")
	check(t, e.server.DidRenameFiles(t.Context(), &protocol.RenameFilesParams{
		Files: []protocol.FileRename{{OldURI: string(old), NewURI: string(renamed)}},
	}))
	e.shows(renamed, "7 [nobody yet] Ada: Who?")
	e.shows(old)
}
