package event_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

func TestASlowReaderMissesNothing(t *testing.T) {
	var hub event.Hub
	slow, gone := hub.Subscribe(), hub.Subscribe()
	gone.Close()
	hub.Publish(event.Change{Files: []string{"b.md"}, Runs: true})
	hub.SetFocus(event.Focus{File: "old.md"})
	hub.Publish(event.Change{Files: []string{"a.md", "b.md"}, Focus: &event.Focus{File: "a.md"}})
	<-slow.Ready()
	want := []event.Change{{Files: []string{"a.md", "b.md"}, Runs: true, Focus: &event.Focus{File: "a.md"}}, {}, {}}
	if diff := cmp.Diff(want, []event.Change{slow.Take(), slow.Take(), gone.Take()}); diff != "" {
		t.Error(diff)
	}
}

func TestTimers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var timers event.Timers
		start, ran := time.Now(), make(chan string, 10)
		note := func(name string) func() { return func() { ran <- name + " " + time.Since(start).String() } }
		for range 3 {
			timers.After("after", 5*time.Second, note("after"))
			timers.Within("within", 5*time.Second, note("within"))
			time.Sleep(time.Second)
		}
		timers.After("cancelled", time.Minute, note("cancelled"))
		got := []string{<-ran, <-ran}
		timers.Stop()
		timers.After("late", 0, note("late"))
		time.Sleep(time.Hour)
		if diff := cmp.Diff([]string{"within 5s", "after 7s"}, got); diff != "" || len(ran) > 0 {
			t.Error(diff, len(ran), "more ran")
		}
	})
}
