package review

var OpenWithClock = open

func (w *Workspace) Collect() { w.collect() }
func (w *Workspace) Rest()    { w.rest() }
