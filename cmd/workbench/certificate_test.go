package main

import (
	"crypto/tls"
	"crypto/x509"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"ksqlworkbench/ksql/tlstest"
)

// certify NAME HOST writes NAME.crt, with its authority after it, and NAME.key.
func certify(ts *testscript.TestScript, _ bool, args []string) {
	authority := tlstest.NewAuthority()
	issued := authority.Issue(args[1])
	ts.Check(os.WriteFile(ts.MkAbs(args[0]+".crt"), append(issued.CertPEM, authority.PEM...), 0o600))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]+".key"), issued.KeyPEM, 0o600))
}

// handshake ADDRESS FILE PROTOCOL wants a server that FILE vouches for, and that speaks the protocol.
func handshake(ts *testscript.TestScript, _ bool, args []string) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(ts.ReadFile(args[1])))
	conn, err := tls.Dial("tcp4", args[0], &tls.Config{RootCAs: roots, NextProtos: args[2:]})
	ts.Check(err)
	defer conn.Close()
	if got := conn.ConnectionState().NegotiatedProtocol; got != args[2] {
		ts.Fatalf("the server chose the protocol %q", got)
	}
}
