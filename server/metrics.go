package server

import (
	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics serves Prometheus's text format.
func (s *Server) metrics() echo.HandlerFunc {
	gauge := func(name, help string, count func() int) prometheus.Collector {
		options := prometheus.GaugeOpts{Namespace: "workbench", Name: name, Help: help}
		return prometheus.NewGaugeFunc(options, func() float64 { return float64(count()) })
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		gauge("screen_viewers", "Open sockets of screens and runbooks.", s.screens.Viewers),
		gauge("screen_queries", "Queries that those viewers share.", func() int { return len(s.broadcasts.List()) }),
	)
	return echo.WrapHandler(promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
}
