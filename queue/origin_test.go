package queue_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/queue"
)

func TestRepliesAreAmendedAndKnowTheirAudience(t *testing.T) {
	records := []queue.Record{
		{Kind: queue.KindComment, Entry: &queue.Entry{ID: "a"}, Comment: new("Why?"), For: queue.Human, Origin: &queue.Origin{ID: "T1"}},
		{Kind: queue.KindReply, RID: "first", Comment: new("Becos.")},
		{Kind: queue.KindReply, RID: "second", Comment: new("Wrong thread.")},
		{Kind: queue.KindAmend, Reply: "first", Comment: new("Because.")},
		{Kind: queue.KindAmend, Reply: "first", Origin: &queue.Origin{ID: "C2"}},
		{Kind: queue.KindAmend, Reply: "second", Withdrawn: true},
		{Kind: queue.KindAmend, Reply: "unknown", Withdrawn: true},
		{Kind: queue.KindOrigin, Origin: &queue.Origin{ID: "T1", Resolved: true}},
		{Kind: queue.KindRoute, For: queue.Agent},
		{Kind: queue.KindReply, RID: "third", Comment: new("Keep the test.")},
	}
	at := func(i int) time.Time { return time.Unix(int64(i), 0) }
	for i := range records {
		records[i].Thread, records[i].Timestamp = "a", queue.Time{Time: at(i)}
	}
	person := queue.Author{Kind: queue.Human}
	want := []queue.Reply{
		{Author: person, Comment: "Because.", Timestamp: at(1), ID: "first", For: queue.Human, Origin: &queue.Origin{ID: "C2"}},
		{Author: person, Comment: "Keep the test.", Timestamp: at(9), ID: "third", For: queue.Agent},
	}
	thread := queue.Fold(records)[0]
	if diff := cmp.Diff(want, thread.Replies); diff != "" {
		t.Error(diff)
	}
	if !thread.Origin.Resolved || thread.IsWithheld() || !queue.Fold(records[:8])[0].IsWithheld() {
		t.Errorf("origin %+v; it must be withheld only until it is handed over", thread.Origin)
	}
}
