package server

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/assist"
	"ksqlworkbench/ksql/syntax"
)

// caretRequest asks about one place in a cell.
type caretRequest struct {
	editedCell
	// At counts as the editor does.
	At int `json:"at"`
	// Option is the one that is to be explained.
	Option assist.Option `json:"option"`
}

// atCaret answers a caretRequest with JSON.
func (s *Server) atCaret(answer func(caretRequest, assist.Cursor) any) echo.HandlerFunc {
	return s.on(func(c echo.Context, conn Connection) error {
		var request caretRequest
		if err := readJSON(c, &request); err != nil {
			return err
		}
		return c.JSON(http.StatusOK, answer(request, s.cursor(conn, request)))
	})
}

func (s *Server) cursor(conn Connection, request caretRequest) assist.Cursor {
	cursor := assist.Cursor{
		Text: request.Text, At: request.byteOffset(request.At), Catalog: s.catalogAbove(conn, request.editedCell),
		Ask: func(statement string) ksql.Entities { return s.catalogs.ask(conn, statement) },
	}
	for _, st := range syntax.Split(request.Text) {
		if st.End > cursor.At || st.Terminated() != st.Text {
			break
		}
		request.apply(cursor.Catalog, st)
	}
	for _, p := range request.Params {
		cursor.Parameters = append(cursor.Parameters, assist.Parameter{Name: p.Name, Type: string(p.Type), Value: p.Value})
	}
	return cursor
}

type completionOption struct {
	assist.Option
	HasHelp bool `json:"hasHelp,omitempty"`
}

// complete leaves out the options' help, which is far larger than they are.
func complete(request caretRequest, cursor assist.Cursor) any {
	completion := cursor.Complete()
	options := make([]completionOption, len(completion.Options))
	for i, option := range completion.Options {
		options[i] = completionOption{option, option.HasHelp()}
	}
	return struct {
		editorRange
		Options []completionOption `json:"options"`
	}{request.editorRanges()(completion.Span), options}
}

func explainOption(request caretRequest, cursor assist.Cursor) any {
	completion, wanted := cursor.Complete(), request.Option
	i := slices.IndexFunc(completion.Options, func(o assist.Option) bool {
		return o.Kind == wanted.Kind && o.Label == wanted.Label && o.Origin == wanted.Origin
	})
	if i < 0 {
		return nil
	}
	return request.placed(completion.Span, completion.Options[i].Help())
}

func explainName(request caretRequest, cursor assist.Cursor) any {
	return request.placed(cursor.Hover())
}

func explainCall(request caretRequest, cursor assist.Cursor) any {
	return request.placed(cursor.Call())
}

// placedHelp is help about a part of a cell.
type placedHelp struct {
	editorRange
	*assist.Help
}

func (r caretRequest) placed(span syntax.Span, help *assist.Help) *placedHelp {
	if help == nil {
		return nil
	}
	return &placedHelp{r.editorRanges()(span), help}
}
