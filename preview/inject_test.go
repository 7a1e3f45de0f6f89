package preview

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

const injected = `<script type="module" src="picker.js"></script>`

// In these, § is where the script goes, and what is between « and » is dropped.
var injections = []string{
	"§",
	"§plain text",
	"\ufeff§plain text",
	"§<p>no head",
	"\ufeff<!DOCTYPE html>\r\n<!-- <head> -->\n<HTML lang=en><HEAD>\n§<BASE href=/x/></HEAD><body>",
	"<html>§<body><header>not a head</header>",
	"<head>§<title><head> &amp; text</title>«<meta HTTP-EQUIV=' Content-Security-Policy' content=x>»<meta charset=utf-8>",
	"<head>§«<meta http-equiv=content-security-policy content=x />»",
	"§<script>'<meta http-equiv=content-security-policy>'</script>«<meta http-equiv=content-security-policy>»",
	"§<body><meta http-equiv=content-security-policy content=ignored-here>",
	"<!doctype html>§<!-- never closed",
	"<?xml version='1.0'?>§<!-- never closed>",
	"<!doctype html>§<html lang=\"never closed",
}

func inject(t *testing.T, r io.Reader) string {
	t.Helper()
	var out strings.Builder
	if err := injectScript(&out, r, "picker.js"); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func marked(pattern string) (source, want string) {
	before, rest, _ := strings.Cut(pattern, "«")
	_, after, _ := strings.Cut(rest, "»")
	return strings.NewReplacer("§", "", "«", "", "»", "").Replace(pattern), strings.Replace(before+after, "§", injected, 1)
}

func TestInjectScript(t *testing.T) {
	for _, pattern := range injections {
		source, want := marked(pattern)
		if got := inject(t, strings.NewReader(source)); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func FuzzInjectScript(f *testing.F) {
	for _, pattern := range injections {
		source, _ := marked(pattern)
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		got := inject(t, strings.NewReader(source))
		if trickled := inject(t, iotest.OneByteReader(strings.NewReader(source))); trickled != got {
			t.Errorf("byte by byte: %q, at once: %q", trickled, got)
		}
		if !strings.Contains(strings.ToLower(source), "http-equiv") && !strings.Contains(source, injected) && strings.Replace(got, injected, "", 1) != source {
			t.Errorf("more than the script changed: %q", got)
		}
		if page, err := html.Parse(strings.NewReader(strings.TrimPrefix(got, "\ufeff"))); err == nil {
			if cascadia.Query(page, cascadia.MustCompile(`script[src="picker.js"]`)) == nil {
				t.Errorf("a browser would not see the script in %q", got)
			}
		}
	})
}
