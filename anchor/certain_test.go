package anchor_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/sidenote-lsp/sidenote/anchor"
	"github.com/sidenote-lsp/sidenote/anchor/document"
)

// editedPlace returns now with the range that Accept would rewrite between « and », or "" if it would refuse.
func editedPlace(r *anchor.Resolver, now *document.Document, a anchor.Anchor, text string) string {
	result := r.Resolve(now, []anchor.Anchor{a})[0]
	if result.State != anchor.Exact || !r.CanEdit(now, a, text, false, nil) {
		return ""
	}
	return draw(now.Source(), result)
}

// TestCanEdit gives later revisions of a marked text. In one with marks, the edit must go there. In one without, it must be refused.
func TestCanEdit(t *testing.T) {
	const table = "| Port | State |\n|-|-|\n"
	long := strings.Repeat("It goes on and on with one thing after another. ", 5)
	for marked, revisions := range map[string][]string{
		"# Notes\n\nPlant the «beans» in May, after the last frost.\n\nWater them well.\n": {
			"# Notes\n\nSow the «beans» in June, after the last frost.\n\nWater them well.\n",
			"# Garden\n\nPlant the «beans» in May, after the last frost.\n\nWater them often.\n",
			"# Notes\n\nWater them well.\n\n## Later\n\nPlant the «beans» in May,\nafter the *last* frost.\n",
			"# Notes\n\nPlant the «beans» in May.\n\nWater them well.\n",
		},
		"1.1 The Supplier shall keep records for «five» years.\n\n1.2 The Auditor shall keep logs for two years.\n": {
			"1.1 The Auditor shall keep logs for two years.\n\n1.2 The Supplier shall keep records for «five» years.\n",
			"1.1 The Supplier shall always keep records for «five» years.\n\n1.2 The Auditor shall keep logs for two years.\n",
			"1.1 The Customer shall keep records for five years.\n\n1.2 The Auditor shall keep logs for two years.\n",
			"1.1 The Supplier shall not keep records for five years.\n\n1.2 The Supplier must keep records for five years.\n\n1.3 The Auditor shall keep logs for two years.\n",
			"1.1 The Supplier shall keep records for five hundred years.\n\n1.2 The Auditor shall keep logs for two years.\n",
		},
		"The client retries «three» times and the server retries three times.\n": {
			"Now the client retries «three» times and the server retries three times.\n",
			"The server retries three times and the client retries three times.\n",
			"The server retries three times.\n",
		},
		"The client waits «3» seconds and the server waits 5 seconds.\n": {"The server waits 3 seconds and the client waits 5 seconds.\n"},
		"# Plan\n\n## Old\n\n" + long + "It ends «here».\n\n## Other\n\nRest.\n": {
			"# Plan\n\n## Other\n\nRest.\n\n## New\n\n" + long + "It ends «here».\n",
		},
		"## Intro\n\n## One\n\nThe worker retries writes two times. The server retries writes «six» times.\n": {
			"## Intro\n\n## Two\n\nThe server retries writes six times. The browser retries uploads two times. The worker retries lookups two times. The proxy retries logins four times.\n",
		},
		"Client waits «3»\nServer waits 5\n": {"Proxy waits 3\nServer waits 5\n"},
		"The client connects. It retries «three» times. The server listens. It retries three times.\n": {
			"The server listens. It retries three times. The client connects. It retries three times.\n",
			"The server listens. It retries three times.\n",
		},
		"Apples grow on trees in the old orchard. The client retries «three» times.\n\nWinter brings snow to all the hills. The server retries three times.\n": {
			"Apples grow on trees in the old orchard. The server retries three times.\n\nWinter brings snow to all the hills. The client retries three times.\n",
		},
		"For the client:\n\n- retry «three» times at most\n\nFor the server:\n\n- retry two times at most\n": {
			"For the client:\n\n- retry two times at most\n\nFor the server:\n\n- retry three times at most\n",
		},
		"## Client\n\nIt retries «three» times at most.\n\n## Server\n\nIt retries two times at most.\n": {
			"## Client\n\n## Server\n\nIt retries three times at most.\n",
			"## Server\n\nIt retries three times at most.\n\n## Client\n\nIt retries two times at most.\n",
			"## Server\n\nIt retries two times at most.\n\n## Client\n\nIt retries «three» times at most.\n",
		},
		"- Client: «3»\n- Server: 5\n":                     {"- Proxy: 3\n- Server: 5\n", "- Server: 5\n- Client: «3»\n"},
		"- ✅ «3» tests ran today\n- ⏳ 5 tests ran today\n": {"- ❌ 3 tests ran today\n- ⏳ 5 tests ran today\n"},
		"- Web\n  - Limits\n    - at most «3» copies\n- Jobs\n  - Limits\n    - at most 5 copies\n": {
			"- Web\n  - Limits\n    - at most 5 copies\n- Jobs\n  - Limits\n    - at most 3 copies\n",
		},
		"The limit is «10» requests.\n":      {"The limit is 10 000 requests.\n", "The limit is 10 million requests.\n", "Our limit is «10» requests.\n"},
		"Task 12: «open»\n\nTask 15: open\n": {"Task 15: open\n\nTask 12: open\n"},
		table + "| 22 | «open» |\n| 80 | shut |\n": {
			table + "| 25 | open |\n| 80 | shut |\n",
			table + "| 80 | shut |\n| 22 | «open» |\n",
		},
		"The Supplier pays. " + long + "It is due in «five» days.\n\nThe Auditor checks. " + long + "It is due in two days.\n": {
			"The Customer pays. " + long + "It is due in five days.\n\nThe Auditor checks. " + long + "It is due in two days.\n",
		},
		"供应商应保存记录«五»年。客户应保存记录五年。\n": {"客户应保存记录五年。供应商应保存记录«五»年。\n", "供应商应保存记录十五年。客户应保存记录五年。\n"},
	} {
		source, r := unmark(marked)
		old := parse(t, document.Markdown, source)
		a := describe(t, old, r)
		for mode, resolver := range map[string]*anchor.Resolver{"snapshot": withSnapshots(old), "no snapshot": withSnapshots()} {
			for _, want := range revisions {
				for _, ending := range []string{"\n", "\r\n"} {
					want := strings.ReplaceAll(want, "\n", ending)
					now := parse(t, document.Markdown, withoutMarks(want))
					if want == now.Source() {
						want = ""
					}
					if got := editedPlace(resolver, now, a, "new"); got != want {
						t.Errorf("%q in %q, %s: edits %q", marked, now.Source(), mode, got)
					}
				}
			}
		}
	}
}

func TestAnAcceptedSuggestionRaisesNoDoubt(t *testing.T) {
	const rest = " shall keep records for five years.\n\nThe Auditor shall keep logs for two years.\n"
	old := parse(t, document.Markdown, "The Supplier"+rest)
	at := func(quote string) anchor.Anchor { return describe(t, old, old.Find(quote)[0]) }
	suggestions := func(yield func(anchor.Anchor, string) bool) {
		_ = yield(at("five"), "ten") && yield(at("Supplier"), "Vendor") && yield(at("Auditor"), "Customer")
	}
	for _, resolver := range []*anchor.Resolver{withSnapshots(old), withSnapshots()} {
		for party, want := range map[string]bool{"Vendor": true, "Customer": false} {
			if got := resolver.CanEdit(parse(t, document.Markdown, "The "+party+rest), at("five"), "ten", false, suggestions); got != want {
				t.Errorf("%s: got %v", party, got)
			}
		}
	}
}

// Queues hold anchors whose keys include position numbers.
func TestStoredKeysWithNumbers(t *testing.T) {
	const stored = `{"start":54,"end":58,"quote":"five","contextBefore":"3 Records\n3.1 The Supplier shall keep records for ","contextAfter":" years.\n3.2 The Auditor shall keep logs for two ye","blockType":"paragraph","headings":["3 Records"],"revision":"91a87b33d0784a11f1a8a7010128e1ef",` +
		`"evidence":[{"before":"3.1 The Supplier shall keep records for ","source":"five","after":" years.","key":"1opus17","above":"## 3 Records","below":"3.2 The Auditor shall keep logs for two years.\n","section":"1caa0fw","landmarks":"1caa0fw:-1 yk77cl:1","rivals":"yk77cl:1:75"}]}`
	var a anchor.Anchor
	if err := json.Unmarshal([]byte(stored), &a); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"Draft.\n\n## 3 Records\n\n3.1 The Supplier shall keep records for «five» years.\n\n3.2 The Auditor shall keep logs for two years.\n",
		"## 3 Records\n\n3.1 The Customer shall keep records for five years.\n\n3.2 The Supplier shall keep records for «five» years.\n\n3.3 The Auditor shall keep logs for two years.\n",
	} {
		if got := editedPlace(withSnapshots(), parse(t, document.Markdown, withoutMarks(want)), a, "ten"); got != want && (got != "" || strings.HasPrefix(want, "Draft")) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
