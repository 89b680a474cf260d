package ksql

import (
	"context"
	"errors"
)

// ServerInfo identifies a server.
type ServerInfo struct {
	Version        string `json:"version"`
	KafkaClusterID string `json:"kafkaClusterId"`
	ServiceID      string `json:"ksqlServiceId"`
	// Status is RUNNING, DEGRADED or ERROR.
	Status string `json:"serverStatus"`
}

// Info asks the server what it is. Unlike [Client.Health], it needs valid credentials.
func (c *Client) Info(ctx context.Context) (ServerInfo, error) {
	var reply struct {
		Info *ServerInfo `json:"KsqlServerInfo"`
	}
	if err := c.call(ctx, "/info", nil, &reply); err != nil {
		return ServerInfo{}, err
	}
	if reply.Info == nil {
		return ServerInfo{}, c.notKSQL(errors.New("the reply has no server info"))
	}
	return *reply.Info, nil
}

// Health is a server's verdict on itself.
type Health struct {
	IsHealthy bool `json:"isHealthy"`
	// Details is keyed by part: "metastore", "kafka" and "commandRunner".
	Details     map[string]HealthDetail `json:"details"`
	ServerState string                  `json:"serverState"`
}

// HealthDetail is the verdict on one part of a server.
type HealthDetail struct {
	IsHealthy bool `json:"isHealthy"`
}

// Health asks the server how it is. An unhealthy server is an answer, not an
// error, and can take 30 seconds to say so.
func (c *Client) Health(ctx context.Context) (Health, error) {
	var health Health
	err := c.call(ctx, "/healthcheck", nil, &health)
	return health, err
}
