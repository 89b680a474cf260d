package restapi

import (
	"net/http"

	"ksqlworkbench/ksql"
)

const (
	// version is that of the ksqlDB whose answers the engine gives. Clients choose features by it.
	version   = "8.3.1"
	serviceID = "default_"
	// host stands wherever ksqlDB names a node or its Kafka cluster.
	host = "embedded"
)

var (
	info = map[string]ksql.ServerInfo{
		"KsqlServerInfo": {Version: version, KafkaClusterID: host, ServiceID: serviceID, Status: "RUNNING"},
	}
	// It speaks for the engine and its own log, which are up if the process answers.
	health = ksql.Health{
		IsHealthy:   true,
		ServerState: "READY",
		Details: map[string]ksql.HealthDetail{
			"metastore": {IsHealthy: true}, "kafka": {IsHealthy: true}, "commandRunner": {IsHealthy: true},
		},
	}
	clusterID = map[string]any{
		"id":    "",
		"scope": map[string]any{"path": []string{}, "clusters": map[string]string{"kafka-cluster": host, "ksql-cluster": serviceID}},
	}
	metadata = map[string]any{"version": version, "clusterId": clusterID}
)

func redirectToInfo(w http.ResponseWriter, _ *http.Request) error {
	w.Header().Set("Location", "info") // Being relative, it holds under any base path.
	w.WriteHeader(http.StatusTemporaryRedirect)
	return nil
}

// clusterStatus answers as a ksqlDB that sends no heartbeats.
func clusterStatus(w http.ResponseWriter, _ *http.Request) error {
	w.WriteHeader(http.StatusNotFound)
	return nil
}
