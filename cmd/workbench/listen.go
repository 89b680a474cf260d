package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"
)

// shutdownGrace is how long requests get to finish once they have been cancelled.
const shutdownGrace = 3 * time.Second

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is already in use: stop the program that listens there, or choose another port with --listen", address)
	}
	return listener, err
}

// localURL is the home page's address from this machine.
func localURL(listening net.Addr, basePath string) string {
	host := listening.String()
	if address, err := netip.ParseAddrPort(host); err == nil && address.Addr().IsUnspecified() {
		host = fmt.Sprint("127.0.0.1:", address.Port())
	}
	return "http://" + host + basePath + "/"
}

// serveHTTP serves until ctx ends. That also cancels every request, since a
// push query would never finish; closeSockets must do the same for websockets.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler, closeSockets func()) error {
	s := &http.Server{
		Handler:           handler,
		Protocols:         new(http.Protocols),
		ReadHeaderTimeout: 30 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	s.Protocols.SetHTTP1(true)
	s.Protocols.SetUnencryptedHTTP2(true)

	stopped := make(chan error, 1)
	go func() { stopped <- s.Serve(listener) }()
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
