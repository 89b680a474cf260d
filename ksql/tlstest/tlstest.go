// Package tlstest makes a private authority and its certificates, so that no key is kept in the repository.
//
// It is for this module's tests, and its API may change in any release.
package tlstest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

// An Authority signs certificates.
type Authority struct {
	// PEM is its own certificate, and Pool has that alone.
	PEM  []byte
	Pool *x509.CertPool

	pair tls.Certificate
}

// A Certificate serves for a server or for a client.
type Certificate struct {
	CertPEM, KeyPEM []byte
	Pair            tls.Certificate
}

// NewAuthority returns one that nothing trusts yet.
func NewAuthority() *Authority {
	own := sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Test authority " + rand.Text()},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	a := &Authority{PEM: own.CertPEM, Pool: x509.NewCertPool(), pair: own.Pair}
	a.Pool.AddCert(own.Pair.Leaf)
	return a
}

// Issue returns a certificate for a host's name or IP address.
func (a *Authority) Issue(host string) Certificate {
	template := &x509.Certificate{Subject: pkix.Name{CommonName: host}, KeyUsage: x509.KeyUsageDigitalSignature}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	return sign(template, &a.pair)
}

// sign has a certificate sign itself if there is no issuer.
func sign(template *x509.Certificate, issuer *tls.Certificate) Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	der := must(x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey))
	c := Certificate{
		CertPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		KeyPEM:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}),
	}
	c.Pair = must(tls.X509KeyPair(c.CertPEM, c.KeyPEM))
	return c
}

// must is for steps that only a fault in this package could fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
