package preview

import "testing"

func TestAnImagesAddressHoldsNoKeyAndNoPixels(t *testing.T) {
	s := &Server{keys: keys{files: "aaaa", frame: "bbbb"}}
	for src, want := range map[string]string{
		"files/" + s.keys.picture("docs/my chart.png") + "/docs/my%20chart.png?17": "docs/my chart.png",
		"http://localhost:1/" + s.keyOf("a.html", false) + "/site/logo.svg":        "site/logo.svg",
		"/" + s.keyOf("a.html", true) + "/100%.png":                                "100%.png",
		"data:image/png;base64,iVBORw0KGgo":                                        "data:image/png;base64",
		"https://example.com/a.png?w=2":                                            "https://example.com/a.png?w=2",
	} {
		if got := s.publicSource(src); got != want {
			t.Errorf("%s: got %q, want %q", src, got, want)
		}
	}
}
