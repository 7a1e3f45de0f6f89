package preview

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sidenote-lsp/sidenote/internal/github"
	"github.com/sidenote-lsp/sidenote/internal/review"
	"github.com/sidenote-lsp/sidenote/internal/review/change"
	"github.com/sidenote-lsp/sidenote/internal/review/event"
)

// Options say where a server listens and what it shows.
type Options struct {
	// Port is the page's port. With 0 it is the workspace's usual one, or any free port if that is taken.
	Port int
	// Listen is an address to listen on instead of loopback: an IP address, with or without a port, or "tailnet".
	Listen string
	// AllowHosts are further names by which the server may be reached, as through a forwarder.
	AllowHosts []string
	// Paths are the files and folders that the index lists, relative to the workspace. Without any it lists all.
	Paths []string
	// Target is a running app's URL or port. The app is then shown in place of the index.
	Target string
	// Change is the change that the review is of. The server's addresses then lead to its pages.
	Change *Change
	// Pulled is the pull request that the change is of.
	Pulled *github.Pulled
}

// A Change is one that has just been read, and its name.
type Change struct {
	Spec change.Spec
	Read *change.Change
}

// A Server is a running preview of one workspace. Its methods are safe for concurrent use.
type Server struct {
	workspace *review.Workspace
	options   Options
	keys      keys
	files     *FileSet
	assets    *assets
	app       *app // nil without a target
	programs  programs
	pulled    atomic.Pointer[github.Pulled] // the last pull that a page asked for
	committed atomic.Pointer[pictureSet]
	page      *net.TCPAddr
	frame     *net.TCPAddr
	changes   followedChanges
	pages     atomic.Int64
	guests    sync.Map // the names of those who have joined, by email
	// unseen holds the editor's place until a page for that document has been told.
	unseen *event.Subscription

	closing  context.Context
	shutDown func() error
	// running is held for reading by everything that Close waits for.
	running sync.RWMutex
}

// shutdownGrace is how long a request in progress, such as the one that ended the review, gets to finish.
const shutdownGrace = 500 * time.Millisecond

// Start serves a workspace until Close.
func Start(w *review.Workspace, o Options) (*Server, error) {
	app, err := newApp(o.Target)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(w.Root())
	if err != nil {
		return nil, err
	}
	page, frame, err := listen(w.Root(), o)
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	files := newFileSet(w, root, o.Paths)
	files.closed = (o.Target != "" || o.Change != nil) && len(o.Paths) == 0
	s := &Server{
		workspace: w, options: o, keys: keysFor(w.Root()), files: files, assets: newAssets(w, files), app: app,
		page: page.Addr().(*net.TCPAddr), frame: frame.Addr().(*net.TCPAddr),
	}
	s.changes.all = map[string]*followed{}
	if c := o.Change; c != nil {
		s.startChange(c.Spec, c.Read)
	}
	if err := app.checkPorts(s.page, s.frame); err != nil {
		return nil, errors.Join(err, page.Close(), frame.Close(), root.Close())
	}
	w.Watch()
	withdraw, err := w.Serve(context.Background(), originOf(s.ownIP(), s.page.Port))
	if err != nil {
		return nil, errors.Join(err, page.Close(), frame.Close(), root.Close())
	}

	// What the first page would otherwise wait for.
	shell()
	w.People.User()

	s.unseen = w.Events.Subscribe()
	var cancel context.CancelFunc
	s.closing, cancel = context.WithCancel(context.Background())
	stops := []func(context.Context){s.serve(page, s.pageHandler()), s.serve(frame, s.withApp(s.frameHandler()))}
	s.shutDown = sync.OnceValue(func() error {
		cancel()
		grace, done := context.WithTimeout(context.Background(), shutdownGrace)
		defer done()
		for _, stop := range stops {
			stop(grace)
		}
		s.running.Lock()
		defer s.running.Unlock()
		s.unseen.Close()
		withdraw()
		if app != nil {
			app.Close()
		}
		return root.Close()
	})
	return s, nil
}

func (s *Server) serve(listener net.Listener, handler http.Handler) (stop func(context.Context)) {
	server := &http.Server{
		Handler:           s.guard(handler),
		ReadHeaderTimeout: time.Minute,
		MaxHeaderBytes:    maxHeader,
		ErrorLog:          log.New(io.Discard, "", 0), // Only clients' mistakes get here; guard reports ours.
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_ = server.Serve(listener) // It ends only when it is shut down.
	}()
	return func(grace context.Context) {
		if server.Shutdown(grace) != nil {
			_ = server.Close()
		}
		<-stopped
	}
}

func (s *Server) pageHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.serveShell)
	mux.Handle("GET /static/{version}/{path...}", staticHandler())
	mux.HandleFunc("GET /files/{key}/{path...}", s.serveFile)
	mux.HandleFunc("GET /old/{key}/{version}/{path...}", s.serveOld)
	mux.HandleFunc("GET /pasted/{path...}", s.servePasted)
	mux.HandleFunc("GET /live", s.serveLive)
	s.routeAPI(mux)
	s.routePullRequest(mux)
	return sameOrigin(mux)
}

// Close stops the server and waits for its requests to end. Open pages reconnect to the next one.
func (s *Server) Close() error { return s.shutDown() }

// Pages returns how many pages are connected.
func (s *Server) Pages() int { return int(s.pages.Load()) }
