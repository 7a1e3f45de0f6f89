package consent_test

import (
	"testing"

	"github.com/sidenote-lsp/sidenote/internal/fixture"
	"github.com/sidenote-lsp/sidenote/internal/review/consent"
	"github.com/sidenote-lsp/sidenote/queue"
)

func TestTheAgentReachesAPrivateFileOnceAPersonHasOpenedIt(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	f, ignored := fixture.NewFolder(t), func(file string) bool { return file == "secrets.txt" }
	here := consent.Reach{Answers: consent.For("/a"), IsIgnored: ignored}
	elsewhere := consent.Reach{Answers: consent.For("/b"), IsIgnored: ignored}
	f.OK(here.Check(queue.Agent, "docs/plan.md"))
	for _, file := range []string{".env", "docs/.drafts/a.md", "secrets.txt"} {
		f.OK(here.Check(queue.Human, file))
		f.Fails(here.Check(queue.Agent, file), "kept from the agent")
		here.Opened(file)
		f.OK(here.Check(queue.Agent, file))
		f.Fails(elsewhere.Check(queue.Agent, file), "kept from the agent")
	}
}
