package preview

import (
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Usual ports lie below those that systems hand out by themselves, in pairs: the page's, then the frame's.
const (
	firstPort = 20000
	portPairs = 5000
)

var loopback = net.IPv4(127, 0, 0, 1)

// tailnet is the range from which Tailscale gives each machine its IPv4 address.
var tailnet = netip.MustParsePrefix("100.64.0.0/10")

// listen opens the ports of the page and the frame.
func listen(root string, o Options) (page, frame net.Listener, err error) {
	ip, port, err := listenAddress(o)
	if err != nil {
		return nil, nil, err
	}
	network := "tcp"
	if ip.To4() != nil {
		network = "tcp4" // Else 0.0.0.0 would open every IPv6 address too.
	}
	open := func(port int) (net.Listener, error) {
		return net.Listen(network, net.JoinHostPort(ip.String(), strconv.Itoa(port)))
	}
	prefer := func(port int) (net.Listener, error) {
		if listener, err := open(port); err == nil {
			return listener, nil
		}
		return open(0)
	}
	if port != 0 {
		page, err = open(port)
	} else {
		page, err = prefer(firstPort + 2*int(crc32.ChecksumIEEE([]byte(root))%portPairs))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot serve the page: %w", err)
	}
	if frame, err = prefer(page.Addr().(*net.TCPAddr).Port + 1); err != nil {
		return nil, nil, errors.Join(fmt.Errorf("cannot serve the frame: %w", err), page.Close())
	}
	return page, frame, nil
}

func listenAddress(o Options) (net.IP, int, error) {
	host, port := o.Listen, o.Port
	if h, p, err := net.SplitHostPort(o.Listen); err == nil {
		if host = h; h == "" {
			host = net.IPv4zero.String()
		}
		if port, err = strconv.Atoi(p); err != nil {
			return nil, 0, fmt.Errorf("cannot listen on %q: %q is not a port", o.Listen, p)
		}
		if port == 0 {
			port = o.Port
		}
	}
	if port < 0 || port > 65535 {
		return nil, 0, fmt.Errorf("%d is not a port: use 1 to 65535", port)
	}
	switch host {
	case "", "localhost":
		return loopback, port, nil
	case "tailnet":
		ip, err := tailnetIP(machineIPs())
		return ip, port, err
	}
	ip := net.ParseIP(strings.Trim(host, "[]"))
	if ip == nil {
		return nil, 0, fmt.Errorf(`cannot listen on %q: give one of this machine's IP addresses, or "tailnet"`, o.Listen)
	}
	return ip, port, nil
}

// An interfaceIP is an address of this machine, and the network interface that has it.
type interfaceIP struct {
	name string
	ip   net.IP
}

func machineIPs() []interfaceIP {
	var found []interfaceIP
	interfaces, _ := net.Interfaces() // Without a list there is no address to offer.
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && i.Flags&net.FlagUp != 0 {
				found = append(found, interfaceIP{i.Name, network.IP})
			}
		}
	}
	return found
}

// tailnetIP goes by the interface's name too, since carriers give out addresses of the same range.
func tailnetIP(ips []interfaceIP) (net.IP, error) {
	for _, at := range ips {
		address, _ := netip.AddrFromSlice(at.ip.To4())
		name := strings.ToLower(at.name)
		if tailnet.Contains(address) && (strings.HasPrefix(name, "tailscale") || strings.HasPrefix(name, "utun")) {
			return at.ip, nil
		}
	}
	return nil, errors.New("this machine has no Tailscale address: is Tailscale up?")
}

// reachableIPs returns the addresses that others can use for a listener on ip.
func reachableIPs(ip net.IP) []net.IP {
	if !ip.IsUnspecified() {
		return []net.IP{ip}
	}
	var ips []net.IP
	for _, at := range machineIPs() {
		if at.ip.IsGlobalUnicast() && (at.ip.To4() != nil || ip.To4() == nil) {
			ips = append(ips, at.ip)
		}
	}
	slices.SortStableFunc(ips, func(a, b net.IP) int { return len(b.To4()) - len(a.To4()) })
	return ips
}
