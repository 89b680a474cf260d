// Package apachetest runs Apache Kafka from its own jars, for tests and benchmarks.
// It needs Java 17, and the jars that `make kafka-jars` fetches.
package apachetest

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"ksqlworkbench/ksql/tlstest"
	"ksqlworkbench/ksql/topic/kafka"
)

// Password is that of the users admin and reader.
const Password = "s3cret"

// The users admin and ANONYMOUS may do anything, and reader only what an ACL allows.
const serverProperties = `
node.id=1
process.roles=broker,controller
log.dirs=%[1]s/data
controller.quorum.voters=1@%[5]s
controller.listener.names=CONTROLLER
inter.broker.listener.name=PLAINTEXT
listeners=PLAINTEXT://%[2]s,SASL_PLAINTEXT://%[3]s,SASL_SSL://%[4]s,CONTROLLER://%[5]s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT

sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
ssl.keystore.type=PEM
ssl.keystore.location=%[1]s/broker.pem
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:admin;User:ANONYMOUS

offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.backoff.ms=200
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=4000
`

const loginModules = `KafkaServer {
	org.apache.kafka.common.security.plain.PlainLoginModule required user_admin="%[1]s" user_reader="%[1]s";
	org.apache.kafka.common.security.scram.ScramLoginModule required;
};`

// A Broker is Apache Kafka in one process, on loopback.
type Broker struct {
	// Plain, SASL and SASLTLS are the addresses of its listeners.
	Plain, SASL, SASLTLS string
	// Trusting accepts its certificate, whose authority is in the file ca.pem.
	Trusting *tls.Config

	java    Java
	dir     string
	process *exec.Cmd
	exited  chan struct{}
}

// ChildAttributes end a child with a parent that is killed, where the system has a way.
var ChildAttributes *syscall.SysProcAttr

// Java is a folder of jars, and the options of the JVM that runs them.
type Java struct {
	Jars    string
	Options []string
}

// Command runs a class.
func (j Java) Command(ctx context.Context, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "java", slices.Concat(j.Options, []string{"-cp", filepath.Join(j.Jars, "*")}, arguments)...)
	cmd.SysProcAttr = ChildAttributes
	return cmd
}

// NewBroker prepares a broker that keeps its files in dir.
func NewBroker(java Java, dir string) (*Broker, error) {
	addresses, err := freeAddresses(4)
	if err != nil {
		return nil, err
	}
	authority := tlstest.NewAuthority()
	issued := authority.Issue("127.0.0.1")
	b := &Broker{java: java, dir: dir, Plain: addresses[0], SASL: addresses[1], SASLTLS: addresses[2], Trusting: &tls.Config{RootCAs: authority.Pool}}
	for name, text := range map[string][]byte{
		"ca.pem":            authority.PEM,
		"server.properties": fmt.Appendf(nil, serverProperties, dir, b.Plain, b.SASL, b.SASLTLS, addresses[3]),
		"jaas.conf":         fmt.Appendf(nil, loginModules, Password),
		"broker.pem":        slices.Concat(issued.KeyPEM, issued.CertPEM, authority.PEM),
	} {
		err = errors.Join(err, os.WriteFile(b.File(name), text, 0o600))
	}
	if err != nil {
		return nil, err
	}
	return b, b.format()
}

func freeAddresses(count int) (addresses []string, _ error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}

// File returns the path of one of its files.
func (b *Broker) File(name string) string { return filepath.Join(b.dir, name) }

func (b *Broker) format() error {
	said, err := b.java.Command(context.Background(), "kafka.tools.StorageTool", "format", "--cluster-id", "workbench-integration0", "--config", b.File("server.properties"),
		"--add-scram", "SCRAM-SHA-256=[name=admin,password="+Password+"]", "--add-scram", "SCRAM-SHA-512=[name=admin,password="+Password+"]",
	).CombinedOutput()
	if err != nil {
		return fmt.Errorf("format the broker's folder: %w\n%s", err, said)
	}
	return nil
}

// Start returns once the broker answers.
func (b *Broker) Start() error {
	output, err := os.OpenFile(b.File("output"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	process, exited := b.java.Command(context.Background(), "-Djava.security.auth.login.config="+b.File("jaas.conf"), "kafka.Kafka", b.File("server.properties")), make(chan struct{})
	process.Stdout, process.Stderr = output, output
	if err := process.Start(); err != nil {
		return err
	}
	b.process, b.exited = process, exited
	go func() {
		defer close(exited)
		_ = process.Wait()
	}()
	if err := b.await(); err != nil {
		b.Kill()
		said, _ := os.ReadFile(b.File("output"))
		return fmt.Errorf("the broker did not start: %w\n%s", err, said)
	}
	return nil
}

func (b *Broker) await() error {
	log, err := kafka.Open(kafka.Config{Brokers: []string{b.Plain}})
	if err != nil {
		return err
	}
	defer log.Close()
	for giveUp := time.After(2 * time.Minute); ; {
		cluster, err := log.Probe(context.Background())
		if err == nil && len(cluster.Brokers) > 0 {
			return nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-b.exited:
			return errors.New(b.process.ProcessState.String())
		case <-giveUp:
			return errors.Join(errors.New("it took too long"), err)
		}
	}
}

// Kill gives the broker no chance to tidy up.
func (b *Broker) Kill() {
	_ = b.process.Process.Kill()
	<-b.exited
}
