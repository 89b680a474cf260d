package notebooks

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

var markdown = goldmark.New(
	goldmark.WithExtensions(
		// The page's content security policy allows no style attributes.
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.Linkify, extension.Strikethrough, extension.TaskList,
	),
	goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(htmlAsText{}, 0))),
)

// RenderProse turns GitHub's markdown into HTML that is safe to put in a page.
// Raw HTML is shown as text, and links that would run a script lead nowhere.
func RenderProse(text string) string {
	var html strings.Builder
	_ = markdown.Convert([]byte(text), &html) // Only writing can fail, and a Builder does not.
	return html.String()
}

// htmlAsText escapes raw HTML. Leaving it out, as goldmark would, loses half of
// ARRAY<STRING>. Comments stay hidden, and an expect marker becomes a caption.
type htmlAsText struct{}

func (htmlAsText) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindRawHTML, renderHTMLAsText)
	r.Register(ast.KindHTMLBlock, renderHTMLAsText)
}

const expectCaption = `<p class="expect">Expected result, which <code>workbench test</code> checks</p>` + "\n"

var htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)

func renderHTMLAsText(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	raw := rawHTML(node, source)
	text := string(util.EscapeHTML(bytes.TrimSpace(htmlComment.ReplaceAll(raw, nil))))
	switch isBlock := node.Type() == ast.TypeBlock; {
	case isBlock && isExpectMarker(string(raw)):
		text = expectCaption
	case isBlock && text != "":
		text = "<p>" + text + "</p>\n"
	}
	_, err := w.WriteString(text)
	return ast.WalkSkipChildren, err
}

func rawHTML(node ast.Node, source []byte) []byte {
	if inline, ok := node.(*ast.RawHTML); ok {
		return inline.Segments.Value(source)
	}
	raw := node.Lines().Value(source)
	if block, ok := node.(*ast.HTMLBlock); ok && block.HasClosure() {
		raw = append(raw, block.ClosureLine.Value(source)...)
	}
	return raw
}
