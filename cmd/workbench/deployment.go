package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/pflag"
)

// A deployment has the flags that matter once a workbench serves a team: TLS and the log.
type deployment struct {
	certFile, keyFile   string
	logFormat, logLevel string

	// certificate is set by apply, and stays nil for plain HTTP.
	certificate *certificate
}

func (d *deployment) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&d.certFile, "tls-cert", "", "serve HTTPS with the certificate, and its chain, in this PEM `FILE`")
	flags.StringVar(&d.keyFile, "tls-key", "", "the PEM `FILE` with that certificate's private key")
	flags.StringVar(&d.logFormat, "log-format", "text", "write the log in this `FORMAT`: text or json")
	flags.StringVar(&d.logLevel, "log-level", "info", "log from this `LEVEL` up: debug, info, warn or error")
}

// apply checks the flags, sends the process's log to out, and reads the certificate.
func (d *deployment) apply(out io.Writer) (err error) {
	handler, err := d.logHandler(out)
	if err != nil {
		return err
	}
	slog.SetDefault(slog.New(handler))
	switch {
	case (d.certFile == "") != (d.keyFile == ""):
		return errors.New("give both --tls-cert and --tls-key, or neither")
	case d.certFile != "":
		d.certificate, err = loadCertificate(d.certFile, d.keyFile)
	}
	return err
}

func (d *deployment) logHandler(out io.Writer) (slog.Handler, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(d.logLevel)) != nil {
		return nil, fmt.Errorf("--log-level %s is not debug, info, warn or error", d.logLevel)
	}
	switch options := (&slog.HandlerOptions{Level: level}); d.logFormat {
	case "text":
		return slog.NewTextHandler(out, options), nil
	case "json":
		return slog.NewJSONHandler(out, options), nil
	default:
		return nil, fmt.Errorf("--log-format %s is not text or json", d.logFormat)
	}
}
