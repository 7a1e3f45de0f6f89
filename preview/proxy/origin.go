package proxy

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ParseTarget reads an app's address as people give it: a URL, a host and port, or only a port.
func ParseTarget(given string) (*url.URL, error) {
	text := strings.TrimSpace(given)
	if first, _, _ := strings.Cut(strings.TrimPrefix(text, ":"), "/"); first != "" && strings.Trim(first, "0123456789") == "" {
		text = "localhost:" + strings.TrimPrefix(text, ":")
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	target, err := url.Parse(text)
	if err != nil || target.Hostname() == "" || target.Scheme != "http" && target.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an app's address: give an http or https URL, or a port", given)
	}
	if port, err := strconv.Atoi(portOf(target)); err != nil || port < 1 || port > 65535 {
		return nil, fmt.Errorf("%s is not a port: use 1 to 65535", target.Port())
	}
	if target.User != nil {
		return nil, fmt.Errorf("leave the user and password out of %s: the browser asks for them", target.Redacted())
	}
	target.Host = strings.ToLower(target.Host)
	return target, nil
}

func portOf(u *url.URL) string {
	if u.Scheme == "https" || u.Scheme == "wss" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
}

// isLoopback includes 0.0.0.0, which many servers print as their address.
func isLoopback(host string) bool {
	ip := net.ParseIP(host)
	return strings.HasSuffix("."+host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// dialer connects to the target, whatever it is asked for. As in a browser, every name under localhost is loopback.
func dialer(target *url.URL) func(context.Context, string, string) (net.Conn, error) {
	host := target.Hostname()
	if strings.HasSuffix(host, ".localhost") {
		host = "localhost"
	}
	return func(ctx context.Context, network, _ string) (net.Conn, error) {
		return (&net.Dialer{Timeout: 10 * time.Second}).DialContext(ctx, network, net.JoinHostPort(host, portOf(target)))
	}
}

// isTarget reports whether an address is on the app. A server on loopback may call itself by any of its names.
func (p *Proxy) isTarget(u *url.URL) bool {
	isSelf := func(host string) bool { return isLoopback(host) && !strings.HasSuffix(host, ".localhost") }
	host, own := strings.ToLower(u.Hostname()), p.target.Hostname()
	port := portOf(&url.URL{Scheme: cmp.Or(u.Scheme, p.target.Scheme), Host: u.Host})
	return port == portOf(p.target) && (host == own || isSelf(host) && isSelf(own))
}

// relocate keeps redirects and cookies on the proxy, which the browser knows as host.
func (p *Proxy) relocate(header http.Header, host string) {
	if to, err := url.Parse(header.Get("Location")); err == nil && p.isTarget(to) {
		to.Scheme, to.Host, to.User, to.Path = "", "", nil, cmp.Or(to.Path, "/")
		if strings.HasPrefix(to.Path, "//") {
			header.Set("Location", "/."+to.String()) // Else its first step would be read as a host.
		} else {
			header.Set("Location", to.String())
		}
	}
	// Cookies are edited as text: parsing and writing one again would change its quotes.
	name := (&url.URL{Host: host}).Hostname()
	for i, cookie := range header["Set-Cookie"] {
		parts := strings.Split(cookie, ";")
		attributes := slices.DeleteFunc(parts[1:], func(attribute string) bool {
			domain, is := strings.CutPrefix(strings.ToLower(strings.TrimSpace(attribute)), "domain=")
			return is && !strings.HasSuffix("."+name, "."+strings.TrimPrefix(domain, "."))
		})
		header["Set-Cookie"][i] = strings.Join(parts[:1+len(attributes)], ";")
	}
}
