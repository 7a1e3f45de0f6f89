package queue

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func at(second int) Time { return Time{time.Date(2026, 1, 1, 0, 0, second, 0, time.UTC)} }

var ada = &Author{Name: "Ada", Kind: Human}

func entryAt(kind Kind, second int, comment string) Record {
	return Record{V: 1, Kind: kind, Entry: &Entry{ID: "a"}, Timestamp: at(second), Comment: &comment, Author: ada, Deleted: kind == KindDelete}
}

func eventAt(kind Kind, second, through int) Record {
	return Record{V: 1, Kind: kind, Thread: "a", Timestamp: at(second), Through: at(through), Author: ada}
}

func with(r Record, change func(*Record)) Record {
	change(&r)
	return r
}

func TestFold(t *testing.T) {
	first := with(entryAt(KindComment, 1, "one"), func(r *Record) { r.For, r.Anchor = Human, []byte(`{"start":1}`) })
	for name, test := range map[string]struct {
		records []Record
		want    string
	}{
		"an edit keeps the anchor and the audience": {[]Record{entryAt(KindEdit, 2, "two")}, `two for human at {"start":1}`},
		"a move and an edit from two clones both hold": {
			[]Record{entryAt(KindEdit, 3, "two"), with(eventAt(KindMove, 2, 0), func(r *Record) { r.Anchor = []byte(`{"start":9}`) })},
			`two for human at {"start":9}`,
		},
		"a tie goes to delete":  {[]Record{with(entryAt(KindEdit, 2, "two"), func(r *Record) { r.RID = "z" }), entryAt(KindDelete, 2, "")}, "deleted"},
		"a tie goes to resolve": {[]Record{with(eventAt(KindReopen, 2, 0), func(r *Record) { r.RID = "z" }), eventAt(KindResolve, 2, 1)}, "resolved"},
		"a tie goes to the greatest rid": {
			[]Record{with(entryAt(KindEdit, 2, "won"), func(r *Record) { r.RID = "b" }), with(entryAt(KindEdit, 2, "zzz"), func(r *Record) { r.RID = "a" })},
			`won for human at {"start":1}`,
		},
		"a resolve that missed an edit does not hold": {[]Record{entryAt(KindEdit, 2, "two"), eventAt(KindResolve, 3, 1)}, `two for human at {"start":1}`},
		"a stale resolve does not undo a fresh one":   {[]Record{entryAt(KindEdit, 2, "two"), eventAt(KindResolve, 3, 2), eventAt(KindResolve, 4, 1)}, "resolved"},
		"reopen":                              {[]Record{eventAt(KindResolve, 2, 1), eventAt(KindReopen, 3, 0)}, `one for human at {"start":1}`},
		"undoing a delete keeps it resolved":  {[]Record{eventAt(KindResolve, 2, 1), entryAt(KindDelete, 3, ""), entryAt(KindRestore, 4, "one")}, "resolved"},
		"a reply does not revive a tombstone": {[]Record{entryAt(KindDelete, 2, ""), with(eventAt(KindReply, 3, 0), func(r *Record) { r.Comment = new("hi") })}, "deleted"},
		"being read is not being resolved":    {[]Record{eventAt(KindConsumed, 2, 1)}, "read"},
		"an edit is unread":                   {[]Record{eventAt(KindConsumed, 2, 1), entryAt(KindEdit, 3, "two")}, `two for human at {"start":1}`},
	} {
		t.Run(name, func(t *testing.T) {
			thread := Fold(append(test.records, first))[0]
			got := fmt.Sprintf("%s for %s at %s", thread.Comment, thread.For, thread.RawAnchor)
			switch {
			case thread.Deleted:
				got = "deleted"
			case thread.Resolved:
				got = "resolved"
			case !thread.ConsumedAt.IsZero():
				got = "read"
			}
			if got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestFoldIgnoresOrderAndDuplicates(t *testing.T) {
	kinds := []Kind{KindComment, KindEdit, KindDelete, KindRestore, KindMarker, KindReply, KindResolve, KindReopen, KindConsumed, KindProposal, KindMove, KindRoute}
	record := rapid.Custom(func(t *rapid.T) Record {
		kind := rapid.IntRange(0, len(kinds)-1).Draw(t, "kind")
		word := rapid.SampledFrom([]string{"", "x", "y"}) // few values, so that ties are common
		r := Record{
			Kind: kinds[kind], Thread: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "id"), RID: word.Draw(t, "rid"),
			Timestamp: at(rapid.IntRange(0, 3).Draw(t, "time")), Through: at(rapid.IntRange(0, 3).Draw(t, "through")),
			Comment: new(word.Draw(t, "comment")), For: rapid.SampledFrom([]Party{"", Human, Agent}).Draw(t, "for"),
			Anchor: fmt.Appendf(nil, "%q", word.Draw(t, "anchor")), Proposal: &Proposal{Source: word.Draw(t, "proposal")},
		}
		if kind < 5 {
			r.Entry, r.Thread = &Entry{ID: r.Thread}, ""
		}
		return r
	})
	rapid.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(record, 1, 30).Draw(t, "records")
		repeated := append(rapid.SliceOfN(rapid.SampledFrom(records), 0, 10).Draw(t, "duplicates"), records...)
		if diff := cmp.Diff(Fold(records), Fold(rapid.Permutation(repeated).Draw(t, "shuffled"))); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestStampSurvivesAClockSetBack(t *testing.T) {
	thread := Thread{Newest: at(30).Time}
	if got, _ := thread.Stamp(at(5).Time).MarshalJSON(); string(got) != `"2026-01-01T00:00:30.001Z"` {
		t.Errorf("behind: %s", got)
	}
	if got, _ := thread.Stamp(at(40).In(time.FixedZone("", 3600))).MarshalJSON(); string(got) != `"2026-01-01T00:00:40.000Z"` {
		t.Errorf("ahead: %s", got)
	}
}

func TestMentions(t *testing.T) {
	thread := Thread{
		Comment: "@agent, ask @[Zoë B](mailto:zoe@example.com) and [not this](mailto:no@example.com)",
		Replies: []Reply{{Comment: "@[Z](mailto:ZOE@example.com) @[Al](mailto:al@example.com)"}},
	}
	if diff := cmp.Diff([]Mention{{"Zoë B", "zoe@example.com"}, {"Al", "al@example.com"}}, thread.Mentions()); diff != "" {
		t.Error(diff)
	}
}
