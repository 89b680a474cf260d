package cluster

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/serde/registry/remote"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka"
)

// A Problem is why a part cannot be used.
type Problem string

// The problems.
const (
	WrongAddress      Problem = "address"
	Silent            Problem = "silent"
	WrongProtocol     Problem = "protocol"
	UnknownAuthority  Problem = "authority"
	BadCertificate    Problem = "certificate"
	ClientCertificate Problem = "client-certificate"
	SignIn            Problem = "sign-in"
	Permission        Problem = "permission"
	OtherCluster      Problem = "other-cluster"
	Failing           Problem = "failing"
)

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// diagnose goes from the most telling cause to the least.
func diagnose(part Part, e *Endpoint, err error) Verdict {
	verdict := func(problem Problem, title, advice string) Verdict {
		return Verdict{Problem: problem, Title: title, Detail: e.hide(err.Error()), Advice: advice}
	}
	var status int
	if refusal, ok := errors.AsType[*ksql.Error](err); ok {
		status = refusal.Status
	}
	operation, _ := errors.AsType[*net.OpError](err)
	signInRefused := status == http.StatusUnauthorized || errors.Is(err, kafka.ErrSignIn) || errors.Is(err, remote.ErrSignIn)

	switch {
	case signInRefused && e.User == "" && e.Token == "":
		return verdict(SignIn, "It needs a sign-in", "Give a user and password.")
	case signInRefused && e.Token != "":
		return verdict(SignIn, "The token was refused", "It may have expired, or the server may take only a user and password.")
	case signInRefused && part == Kafka:
		return verdict(SignIn, "The user or password is wrong", "Check both, and that the user has the mechanism "+e.SASL+".")
	case signInRefused:
		return verdict(SignIn, "The user or password is wrong", "Check both. On Confluent Cloud they are an API key for "+part.Title()+" itself, and its secret.")
	case status == http.StatusForbidden, errors.Is(err, topic.ErrDenied), errors.Is(err, remote.ErrDenied):
		return verdict(Permission, "A permission is missing", "The address and sign-in are right. Ask the cluster’s owner for the role or ACL.")
	case is[x509.UnknownAuthorityError](err):
		return verdict(UnknownAuthority, "Its certificate is from an unknown CA", "Give the certificate of the authority that signed it, as the CA.")
	case is[x509.HostnameError](err):
		return verdict(BadCertificate, "Its certificate is for another name", "Use one of the names in the certificate as the address.")
	case is[*tls.CertificateVerificationError](err):
		return verdict(BadCertificate, "Its certificate is not valid", "Check its dates and its CA, and this machine’s clock.")
	case operation != nil && operation.Op == "remote error" && strings.Contains(operation.Error(), "certificate"):
		if e.TLS != nil && e.TLS.GetClientCertificate != nil {
			return verdict(ClientCertificate, "The client certificate was refused", "Give one from an authority that the server trusts.")
		}
		return verdict(ClientCertificate, "It needs a client certificate", "Give a certificate and its key.")
	case is[tls.RecordHeaderError](err), errors.Is(err, http.ErrSchemeMismatch):
		return verdict(WrongProtocol, "That port does not speak TLS", "Turn TLS off, or use the server’s TLS port.")
	case is[*net.DNSError](err):
		return verdict(WrongAddress, "No host has that name", "Check the address. A private name may need a VPN.")
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, ksql.ErrTimeout), operation != nil && operation.Timeout():
		return verdict(Silent, "Nothing answers at that address", "Check the address, and any firewall or VPN on the way.")
	case operation != nil && operation.Op == "dial":
		return verdict(WrongAddress, "Nothing listens at that address", "Check the host and the port, and that the server is running.")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), operation != nil:
		return verdict(WrongProtocol, "It closed the connection", whyClosed(part, e))
	case status >= http.StatusInternalServerError:
		return verdict(Failing, "It answers with an error", "The server, or a proxy in front of it, is in trouble or still starting.")
	default:
		return verdict(WrongAddress, "What answers there is not "+part.Title(), "Check the port, the path, and whether it takes TLS.")
	}
}

func whyClosed(part Part, e *Endpoint) string {
	switch {
	case part == Kafka:
		return "A broker does that if TLS or SASL is not as its port expects. Check both, and the port."
	case e.TLS == nil:
		return "A TLS port does that to an http URL. Try https."
	default:
		return "It may not speak TLS, or may want a client certificate."
	}
}

// hide is for a server or a proxy that quotes the request's credentials.
func (e *Endpoint) hide(text string) string {
	for _, secret := range []string{base64.StdEncoding.EncodeToString([]byte(e.User + ":" + e.Password)), e.Token, e.Password} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
