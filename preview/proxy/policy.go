package proxy

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sidenote-lsp/sidenote/internal/lazy"
)

// admit changes a Content-Security-Policy just enough to let the page be framed and the script load. The app stays
// under the rest, so what its policy would break is broken here too.
func (p *Proxy) admit(policies, nonce, host string) string {
	var admitted []string
	for policy := range strings.SplitSeq(policies, ",") {
		var directives [][]string
		for text := range strings.SplitSeq(policy, ";") {
			if words := strings.Fields(text); len(words) > 0 && !strings.EqualFold(words[0], "frame-ancestors") {
				directives = append(directives, p.withAliases(words, host))
			}
		}
		find := func(name string) int {
			return slices.IndexFunc(directives, func(words []string) bool { return strings.EqualFold(words[0], name) })
		}
		if fallback := find("default-src"); fallback >= 0 && find("script-src") < 0 {
			directives = append(directives, append([]string{"script-src"}, directives[fallback][1:]...))
		}
		for _, name := range []string{"script-src", "script-src-elem"} {
			if i := find(name); i >= 0 {
				directives[i] = withScript(directives[i], nonce)
			}
		}
		texts := make([]string, len(directives))
		for i, words := range directives {
			texts[i] = strings.Join(words, " ")
		}
		admitted = append(admitted, strings.Join(texts, "; "))
	}
	return strings.Join(admitted, ", ")
}

// overridesInline matches the sources beside which browsers ignore 'unsafe-inline'.
var overridesInline = lazy.Regexp(`'(nonce-|sha\d+-|strict-dynamic)`)

func withScript(directive []string, nonce string) []string {
	directive = slices.DeleteFunc(directive, func(source string) bool { return strings.EqualFold(source, "'none'") })
	if all := strings.ToLower(strings.Join(directive, " ")); strings.Contains(all, "'unsafe-inline'") && !overridesInline().MatchString(all) {
		return append(directive, "'self'") // A nonce would switch the app's inline scripts off.
	}
	return append(directive, "'nonce-"+nonce+"'")
}

// withAliases repeats each source that spells out the app's origin, with the proxy's in its place.
func (p *Proxy) withAliases(directive []string, host string) []string {
	if !strings.HasSuffix(directive[0], "-src") && !strings.Contains(directive[0], "-src-") && directive[0] != "form-action" {
		return directive
	}
	for _, source := range directive[1:] {
		if !strings.Contains(source, "://") {
			source = "//" + source
		}
		if u, err := url.Parse(source); err == nil && p.isTarget(u) {
			scheme := "http://"
			if strings.HasPrefix(u.Scheme, "ws") {
				scheme = "ws://"
			}
			directive = append(directive, scheme+host+u.EscapedPath())
		}
	}
	return directive
}
