package notebooks

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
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
func RenderProse(prose string) string {
	return RenderProseElsewhere(prose, func(address string, _ bool) string { return address })
}

// RenderProseElsewhere is RenderProse for a page that is not at the notebook's
// own address. relocate gives each link and image the address that it has there.
func RenderProseElsewhere(prose string, relocate func(address string, isImage bool) string) string {
	source := []byte(prose)
	document := markdown.Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if link, ok := node.(*ast.Link); ok && entering {
			link.Destination = []byte(relocate(string(link.Destination), false))
		} else if image, ok := node.(*ast.Image); ok && entering {
			image.Destination = []byte(relocate(string(image.Destination), true))
		}
		return ast.WalkContinue, nil
	})
	var rendered strings.Builder
	_ = markdown.Renderer().Render(&rendered, source, document) // Only writing can fail, and a Builder does not.
	return rendered.String()
}

var htmlTag = regexp.MustCompile(`<[^>]*>`)

// headingText gives the words that a heading shows, on one line and without their markup.
func headingText(heading string) string {
	oneLine := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	rendered := RenderProse("# " + oneLine(heading) + " #")
	return oneLine(html.UnescapeString(htmlTag.ReplaceAllString(rendered, "")))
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
	shown := string(util.EscapeHTML(bytes.TrimSpace(htmlComment.ReplaceAll(raw, nil))))
	switch isBlock := node.Type() == ast.TypeBlock; {
	case isBlock && isExpectMarker(string(raw)):
		shown = expectCaption
	case isBlock && shown != "":
		shown = "<p>" + shown + "</p>\n"
	}
	_, err := w.WriteString(shown)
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
