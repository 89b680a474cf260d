package main

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
)

// A certificate is the one that the workbench shows. It follows its files, so a renewal needs no restart.
type certificate struct {
	certFile, keyFile string

	mu   sync.Mutex
	pair *tls.Certificate
	// read is what the files held at the last look, whether or not that made a pair.
	read []byte
}

func loadCertificate(certFile, keyFile string) (*certificate, error) {
	certFile, err := filepath.Abs(certFile) // Other commands read it too, from other folders.
	if err != nil {
		return nil, err
	}
	c := &certificate{certFile: certFile, keyFile: keyFile}
	return c, c.refresh()
}

// current reads two small files for each handshake, which is little beside the handshake itself.
func (c *certificate) current() *tls.Certificate {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.refresh(); err != nil {
		slog.Warn("the certificate that was read before stays in use", "error", err)
	}
	return c.pair
}

// refresh reports each fault in the files once.
func (c *certificate) refresh() error {
	chain, certErr := os.ReadFile(c.certFile)
	key, keyErr := os.ReadFile(c.keyFile)
	read := bytes.Join([][]byte{chain, key}, []byte{0})
	if bytes.Equal(read, c.read) {
		return nil
	}
	c.read = read
	switch {
	case certErr != nil:
		return fmt.Errorf("--tls-cert: %w", certErr)
	case keyErr != nil:
		return fmt.Errorf("--tls-key: %w", keyErr)
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return fmt.Errorf("%s and %s are not a certificate and its key: %w", c.certFile, c.keyFile, err)
	}
	c.pair = &pair
	return nil
}

// pinnedTo trusts the one server that shows the certificate in a file. It suits
// a workbench on this machine, whose certificate seldom names a loopback address.
func pinnedTo(certFile string) *tls.Config {
	return &tls.Config{
		InsecureSkipVerify: true, // VerifyConnection is stricter.
		VerifyConnection: func(state tls.ConnectionState) error {
			rest, err := os.ReadFile(certFile)
			if err != nil {
				return err
			}
			for block, rest := pem.Decode(rest); block != nil; block, rest = pem.Decode(rest) {
				if bytes.Equal(block.Bytes, state.PeerCertificates[0].Raw) {
					return nil
				}
			}
			return errors.New("its certificate is not the one in " + certFile)
		},
	}
}
