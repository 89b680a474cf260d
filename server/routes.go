package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/guard"
)

const connectionsRoute = "/connections/"

type route struct {
	method  string
	path    string // under the base path
	handler echo.HandlerFunc
}

func (s *Server) routes() []route {
	const conn = connectionsRoute + ":connection"
	exports, profiles := newExports(s.hub), &profiles{Server: s}
	return slices.Concat(s.routesAtHome(""), s.routesAtHome(conn), []route{
		{http.MethodGet, "/live", echo.WrapHandler(s.hub)},
		{http.MethodGet, "/static/*", s.staticFiles()},
		{http.MethodGet, "/healthz", showAlive},
		{http.MethodHead, "/healthz", showAlive},
		{http.MethodGet, "/metrics", s.metrics()},
		{echo.RouteNotFound, "/*", s.defaultAPI},
		{echo.RouteNotFound, conn + apiRoute + "/*", s.on(s.namedAPI)},

		// A notebook.
		{http.MethodPut, "/notebooks/*", s.writes(s.saveNotebook)},
		{http.MethodPut, "/front-matter", s.writes(s.here(s.setFrontMatter))},
		{http.MethodGet, "/changes/*", s.here(s.showChange)},
		{http.MethodPost, "/markdown/*", s.writeMarkdown},
		{http.MethodPost, "/prose", renderProse},
		{http.MethodPost, "/describe", describeCells},
		{http.MethodPost, "/expect", s.writes(pinResult)},
		{http.MethodPost, "/migrations/draft", s.writes(s.here(s.showMigration))},
		{http.MethodPost, "/migrations", s.writes(s.here(s.saveMigration))},
		{http.MethodGet, "/history", s.searchHistory},
		{http.MethodDelete, "/history", s.writes(s.clearHistory)},

		// The workspace.
		{http.MethodPost, "/examples", s.writes(s.addExample)},
		{http.MethodPost, "/notebooks", s.writes(s.here(s.createNotebook))},
		{http.MethodPost, "/cells", s.writes(s.here(s.addCells))},
		{http.MethodGet, "/files", s.here(s.showTree)},
		{http.MethodGet, "/files/search", s.here(s.searchFiles)},
		{http.MethodPost, "/files/folder", s.writes(s.here(s.createFolder))},
		{http.MethodPost, "/files/move", s.writes(s.here(s.moveFile))},
		{http.MethodPost, "/files/duplicate", s.writes(s.here(s.duplicateNotebook))},
		{http.MethodPost, "/files/upload", s.writes(s.here(s.uploadFile))},
		{http.MethodGet, "/trash", s.here(s.showTrash)},
		{http.MethodPost, "/trash", s.writes(s.here(s.trashFile))},
		{http.MethodPost, "/trash/restore", s.writes(s.here(s.restoreFile))},
		{http.MethodPost, "/trash/purge", s.writes(s.here(s.purgeFiles))},

		// The editor.
		{http.MethodPost, conn + "/complete", s.atCaret(complete)},
		{http.MethodPost, conn + "/help/option", s.atCaret(explainOption)},
		{http.MethodPost, conn + "/help/name", s.atCaret(explainName)},
		{http.MethodPost, conn + "/help/call", s.atCaret(explainCall)},
		{http.MethodPost, conn + "/findings", s.on(s.showFindings)},
		{http.MethodPost, conn + "/fixed", s.on(s.showFixed)},
		{http.MethodPost, "/formatted", showFormatted},

		// Connections.
		{http.MethodPost, "/connections", s.onForm(s.addConnection)},
		{http.MethodPost, "/verdicts", s.onForm(tryConnection)},
		{http.MethodDelete, conn, s.writes(s.on(s.removeConnection))},
		{http.MethodGet, conn + "/status", s.on(s.showStatus)},
		{http.MethodGet, conn + "/verdicts", s.on(checkConnection)},
		{http.MethodGet, conn + "/health", s.on(showHealth)},
		{http.MethodGet, conn + "/catalog", s.polled(s.showCatalog)},
		{http.MethodGet, conn + "/backlog", s.polled(showBacklog)},
		{http.MethodPost, conn + "/reset", s.does("reset", s.on(reset))},
		{http.MethodPost, conn + "/exports", s.on(exports.start)},
		{http.MethodGet, conn + "/exports/:id", s.on(exports.download)},
		{http.MethodGet, conn + "/exports/:id/progress", s.on(exports.showProgress)},

		// Topics.
		{http.MethodGet, conn + "/topics", s.on(s.showTopics)},
		{http.MethodPost, conn + "/topics", s.does("create topic", s.onLog(createTopic))},
		{http.MethodGet, conn + "/topics/:topic", s.on(s.showTopic)},
		{http.MethodDelete, conn + "/topics/:topic", s.does("delete topic", s.onTopic(deleteTopic))},
		{http.MethodGet, conn + "/topics/:topic/state", s.onTopic(showTopicState)},
		{http.MethodGet, conn + "/topics/:topic/groups", s.onTopic(showGroups)},
		{http.MethodPut, conn + "/topics/:topic/cleanup", s.does("set cleanup", s.onTopic(setCleanup))},
		{http.MethodGet, conn + "/topics/:topic/formats", s.onTopic(s.showFormats)},
		{http.MethodPost, conn + "/topics/:topic/scan", s.browsing(scanRecords)},
		{http.MethodGet, conn + "/topics/:topic/export", s.browsing(exportRecords)},
		{http.MethodPost, conn + "/topics/:topic/records", s.does("write record", s.browsing(produceRecord))},
		{http.MethodGet, conn + "/topics/:topic/records/:partition/:offset", s.browsing(showRecord)},
		{http.MethodGet, conn + "/topics/:topic/records/:partition/:offset/:part", s.browsing(downloadBytes)},

		// The profile of a topic.
		{http.MethodPost, conn + "/topics/:topic/profile", s.on(profiles.show)},

		// Imports.
		{http.MethodPost, conn + "/sources/:name/import", s.changes(s.on(s.importFile))},
		{http.MethodGet, conn + "/imports/targets", s.on(s.listImportTargets)},
		{http.MethodPost, conn + "/imports/preview", s.changes(s.on(previewImport))},
		{http.MethodPost, conn + "/imports/:id/stop", s.changes(s.on(s.stopImport))},

		// Streams and tables.
		{http.MethodGet, conn + "/sources", s.on(s.showSources)},
		{http.MethodGet, conn + "/sources/:source", s.on(s.showSource)},
		{http.MethodGet, conn + "/sources/:source/description", s.on(describeSource)},
		{http.MethodPost, conn + "/sources/:source/query", s.on(writeQuery)},
		{http.MethodPost, conn + "/sources/:source/insert", s.changes(s.on(writeInsert))},
		{http.MethodPost, conn + "/sources/:source/tombstones", s.changes(s.on(deleteKey))},
		{http.MethodGet, conn + "/sources/:source/drop", s.on(showDrop)},
		{http.MethodPost, conn + "/sources/:source/drop", s.changes(s.on(s.dropSource))},

		// Queries and the flow.
		{http.MethodGet, conn + "/queries", s.on(s.showQueries)},
		{http.MethodGet, conn + "/queries/:id", s.on(s.showQueries)},
		{http.MethodGet, conn + "/query-states", s.polled(showQueryStates)},
		{http.MethodGet, conn + "/flow", s.on(s.showFlow)},
		{http.MethodGet, conn + "/overview", s.polled(showOverview)},
		{http.MethodGet, conn + "/overview/query", s.polled(showQueryDetail)},

		// Plans.
		{http.MethodGet, conn + "/plan", s.on(showQueryPlan)},
		{http.MethodPost, conn + "/plan", s.on(showCellPlan)},
		{http.MethodGet, conn + "/plan/progress", s.polled(showPlanProgress)},

		// Funnels.
		{http.MethodGet, conn + "/funnel", s.polled(showFunnel)},
		{http.MethodGet, conn + "/funnel/log", s.on(showProcessingLog)},
		{http.MethodPost, conn + "/debug", s.writes(s.here(s.on(s.debugHere)))},

		// Screens.
		{http.MethodPut, "/panels", s.writes(s.here(s.setPanels))},
		{http.MethodGet, conn + "/screens", s.on(s.showScreens)},
		{http.MethodGet, conn + "/live-queries", s.on(listLiveQueries)},
		{http.MethodGet, conn + "/links", s.on(s.listLinks)},
		{http.MethodPost, conn + "/links", s.writes(s.here(s.on(s.createLink)))},
		{http.MethodDelete, conn + "/links/:id", s.on(s.revokeLink)},

		// View links, which need no token.
		{http.MethodGet, guard.ViewPrefix + ":secret", s.asGuest(s.showToGuest)},
		{http.MethodGet, guard.ViewPrefix + ":secret/watch", s.asGuest(s.watchAsGuest)},
		{http.MethodGet, guard.ViewPrefix + ":secret/images/*", s.asGuest(s.showImageToGuest)},

		// Functions and connectors.
		{http.MethodGet, conn + "/functions", s.on(s.showFunctions)},
		{http.MethodGet, conn + "/functions/:name", s.on(s.showFunctions)},
		{http.MethodGet, conn + "/function-reference", s.on(showReference)},
		{http.MethodGet, conn + "/connectors", s.on(s.showConnectors)},
		{http.MethodGet, conn + "/connectors/:name", s.on(s.showConnectors)},
		{http.MethodGet, conn + "/connector-report", s.polled(showConnectorReport)},

		// Sample data.
		{http.MethodGet, conn + "/samples", s.on(showSampleForm)},
		{http.MethodGet, conn + "/samples/cells", s.on(writeSample)},
		{http.MethodGet, conn + "/generators", s.showGenerators},
		{http.MethodDelete, conn + "/generators/:name", s.changes(s.on(s.stopGenerator))},
	})
}

// routesAtHome show the workspace on a connection. With no home, that is the first.
func (s *Server) routesAtHome(home string) []route {
	return []route{
		{http.MethodGet, home, s.on(s.showHome)},
		{http.MethodGet, home + "/", s.on(s.showHome)},
		{http.MethodGet, home + "/files/recent", s.here(s.on(s.showRecent))},
		{http.MethodGet, home + "/notebooks/*", s.on(s.showFile)},
		{http.MethodGet, home + "/screens/*", s.on(s.showScreen)},
		{http.MethodGet, home + "/watch/*", s.here(s.on(s.watchScreen))},
	}
}

// writes marks a route that read-only mode refuses.
func (s *Server) writes(handler echo.HandlerFunc) echo.HandlerFunc {
	if !s.config.ReadOnly {
		return handler
	}
	return func(echo.Context) error {
		return echo.NewHTTPError(http.StatusForbidden, "The workbench was started with --read-only, so it changes nothing.")
	}
}

// changes marks a route that changes a connection's data, which a read-only connection refuses.
func (s *Server) changes(handler echo.HandlerFunc) echo.HandlerFunc {
	return s.writes(s.on(func(c echo.Context, conn Connection) error {
		if conn.ReadOnly {
			return echo.NewHTTPError(http.StatusForbidden, "The connection "+conn.Name+" is read-only.")
		}
		return handler(c)
	}))
}

// here refuses a page that is left over from when this address served another
// folder, where the same paths were other files.
func (s *Server) here(handler echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if id := c.QueryParam("workspace"); id != "" && id != identify(s.config.Workspace) {
			return echo.NewHTTPError(http.StatusConflict, "The workbench now serves another folder. Go to its home page to see that one.")
		}
		return handler(c)
	}
}
