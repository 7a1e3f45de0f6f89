package preview

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAGuestGoesByTheirOwnName(t *testing.T) {
	f := start(t, Options{Listen: "127.0.0.1"}, oneDocument)
	f.comment("hello", "Sidenote-Token", f.keys.guest, "Sidenote-Name", "Zo%C3%AB%0A%20B")
	if author := must(f.workspace.View("a.md")).Threads[0].Author; author.Name != "Zoë B" || author.Email != "" {
		t.Errorf("the author is %+v", author)
	}
	if got := f.post("end", "", "Sidenote-Token", f.keys.guest); got.status == http.StatusOK {
		t.Error("a guest ended the review")
	}
	elsewhere := httptest.NewRequest(http.MethodGet, f.page, nil)
	if by := must(f.identify(elsewhere, credentials{Token: f.keys.owner})); !by.guest {
		t.Errorf("the owner's token from %s speaks as %+v", elsewhere.RemoteAddr, by)
	}
}

func TestTheAddressOutlastsARestart(t *testing.T) {
	f := start(t, Options{}, oneDocument)
	second := must(Start(f.workspace, Options{}))
	if second.page.Port == f.Server.page.Port || second.keys != f.keys {
		t.Errorf("a second server is at %s, the first at %s", second.URL(""), f.URL(""))
	}
	_, _ = second.Close(), f.Close()
	again := must(Start(f.workspace, Options{}))
	defer again.Close()
	if got, want := again.URL("my notes/a&b.md"), f.page+"?file=my%20notes/a%26b.md#token="+f.keys.owner; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if keysFor("/another/root").owner == f.keys.owner {
		t.Error("two workspaces share a token")
	}
}

func TestTailnetNeedsTailscalesInterface(t *testing.T) {
	carrier, lan := interfaceIP{"wwan0", net.ParseIP("100.70.0.1")}, interfaceIP{"utun2", net.ParseIP("192.0.2.1")}
	if ip, err := tailnetIP([]interfaceIP{carrier, lan}); err == nil {
		t.Errorf("chose %s", ip)
	}
	if ip, _ := tailnetIP([]interfaceIP{carrier, lan, {"tailscale0", net.ParseIP("100.101.2.3")}}); ip.String() != "100.101.2.3" {
		t.Errorf("chose %s", ip)
	}
}
