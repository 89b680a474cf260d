package server

import (
	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics serves Prometheus's text format.
func (s *Server) metrics() echo.HandlerFunc {
	gauge := func(name, help string, count func(Connection) int) prometheus.Collector {
		options := prometheus.GaugeOpts{Namespace: "workbench", Name: name, Help: help}
		return prometheus.NewGaugeFunc(options, func() (total float64) {
			for _, conn := range s.connections.all() {
				total += float64(count(conn))
			}
			return total
		})
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "workbench_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": s.config.Version},
		}, func() float64 { return 1 }),
		s.traffic.requests, s.traffic.seconds, s.traffic.sockets,
		gauge("screen_viewers", "Open sockets of screens and runbooks.", func(conn Connection) int { return conn.screens.Viewers() }),
		gauge("screen_queries", "Queries that those viewers share.", func(conn Connection) int { return conn.broadcasts.Len() }),
	)
	return echo.WrapHandler(promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
}
