package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const (
	// shutdownGrace is how long requests get to finish once they have been cancelled.
	shutdownGrace = 3 * time.Second
	// idleLimit is longer than that of any common proxy, so that the proxy is the one to hang up.
	idleLimit = 15 * time.Minute
)

// A port is where the workbench listens.
type port struct {
	net.Listener
	certificate *certificate // nil for plain HTTP
}

func (d *deployment) openPort(ctx context.Context, address string) (port, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		err = fmt.Errorf("%s is already in use: stop the program that listens there, or choose another port with --listen", address)
	}
	return port{listener, d.certificate}, err
}

// local is the port's address from this machine.
func (p port) local() netip.AddrPort {
	address := p.Addr().(*net.TCPAddr).AddrPort()
	ip := address.Addr().Unmap()
	if ip.IsUnspecified() {
		ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return netip.AddrPortFrom(ip, address.Port())
}

// instance tells other commands on this machine how to reach the port.
func (p port) instance(basePath, token string) instance {
	if p.certificate == nil {
		return instance{URL: "http://" + p.local().String() + basePath + "/", Token: token}
	}
	return instance{URL: "https://" + p.local().String() + basePath + "/", Token: token, Certificate: p.certificate.certFile}
}

// homeURL is the address to give a browser, which under TLS needs a name that the certificate has.
func (p port) homeURL(basePath string, allowedHosts []string) string {
	if p.certificate != nil {
		leaf := p.certificate.current().Leaf
		for _, host := range slices.Concat(allowedHosts, []string{p.local().String(), "localhost"}) {
			address := url.URL{Scheme: "https", Host: host, Path: basePath + "/"}
			if address.Port() == "" {
				address.Host += ":" + strconv.Itoa(int(p.local().Port()))
			}
			if leaf.VerifyHostname(address.Hostname()) == nil {
				return address.String()
			}
		}
		slog.Warn("browsers will refuse the certificate: give one of its names with --allow-host", "names", leaf.DNSNames)
	}
	return p.instance(basePath, "").URL
}

// serveHTTP serves until ctx ends. That also cancels every request, since a
// push query would never finish; closeSockets must do the same for websockets.
func serveHTTP(ctx context.Context, p port, handler http.Handler, closeSockets func()) error {
	s := &http.Server{
		Handler:           handler,
		Protocols:         new(http.Protocols),
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       idleLimit,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	s.Protocols.SetHTTP1(true)
	s.Protocols.SetHTTP2(true)
	s.Protocols.SetUnencryptedHTTP2(true)

	stopped := make(chan error, 1)
	go func() { stopped <- p.serve(s) }()
	var err error
	select {
	case err = <-stopped:
	case <-ctx.Done():
	}

	closeSockets()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if s.Shutdown(grace) != nil {
		_ = s.Close() // A client that has stopped reading is not waited for.
	}
	return err
}

func (p port) serve(s *http.Server) error {
	if p.certificate == nil {
		return s.Serve(p)
	}
	s.TLSConfig = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return p.certificate.current(), nil }}
	return s.ServeTLS(p, "", "")
}
