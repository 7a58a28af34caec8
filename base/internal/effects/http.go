package effects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
)

// requestCost is the fuel for a request, and for each redirect.
const requestCost = 50_000

func httpEffects() []effect {
	sends := func(name, help string) effect {
		signature := bytecode.Signature{Name: name, Group: "net", Powers: bytecode.Pinnable | bytecode.MakesPaths}
		const usage = "url; [headers token query url-params timeout convert payload filename]"
		return effect{Signature: signature, usage: usage, help: help, onNode: send}
	}
	return []effect{
		sends("http.get", "Sends a GET request, and gives the status, the headers and the content."),
		sends("http.delete", "Sends a DELETE request."),
		sends("http.post", "Sends a POST request with a payload."),
		sends("http.put", "Sends a PUT request with a payload."),
		sends("http.patch", "Sends a PATCH request with a payload."),
	}
}

func send(c call, n *value.Node) error {
	if len(c.Net) == 0 {
		return notGranted("calls to any host")
	}
	r := request{call: c, method: strings.ToUpper(strings.TrimPrefix(c.slot.Name, "http.")), timeout: 300}
	if err := r.read(n); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.Context(), time.Duration(r.timeout)*time.Second)
	defer cancel()
	outcome, err := r.exchange(ctx)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
		err = fmt.Errorf("there was no full answer within %d s", r.timeout)
	}
	if err != nil {
		return cmp.Or(c.Poll(), fmt.Errorf("%s %s: %w", r.method, value.Excerpt(r.url.Host+r.url.Path), cause(err)))
	}
	n.Become(outcome)
	return nil
}

// exchange sends the request, and returns a holder of the response.
func (r *request) exchange(ctx context.Context) (*value.Node, error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.url.String(), strings.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	outgoing.Header = r.header
	response, err := r.client().Do(outgoing)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	// The length that the server states is not reserved, since it may be a lie.
	body, err := r.drain(response.Body, 0)
	if err == nil {
		err = r.Alloc(3 * value.NodeSize)
	}
	if err != nil {
		return nil, err
	}
	outcome := value.NewNode("", value.Int(int32(response.StatusCode)))
	if len(response.Header) > 0 {
		headers := outcome.Add("headers", value.Nil)
		for _, name := range slices.Sorted(maps.Keys(response.Header)) {
			joined := strings.Clone(strings.Join(response.Header[name], ", "))
			if err := r.Alloc(value.NodeSize + len(name) + len(joined)); err != nil {
				return nil, err
			}
			headers.Add(name, value.String(joined))
		}
	}
	content, err := r.decode(mediaType(response.Header), body)
	if err != nil {
		return nil, fmt.Errorf("the content of the answer with status %d: %w", response.StatusCode, err)
	}
	outcome.Add("content", value.Nil).Become(content)
	return outcome, nil
}

// The media types that nodes are converted to and from.
const (
	jsonType        = "application/json"
	hyperlambdaType = "application/hyperlambda"
	formType        = "application/www-form-urlencoded"
)

// mediaType returns the type of a body, without parameters or an x-. It is JSON if none is given.
func mediaType(header http.Header) string {
	given := cmp.Or(header.Get("Content-Type"), jsonType)
	media, _, _ := mime.ParseMediaType(given) // a faulty parameter still gives the type
	return strings.Replace(media, "application/x-", "application/", 1)
}

// decode returns a holder of a body.
func (r *request) decode(media, body string) (*value.Node, error) {
	m := &r.Meter
	switch {
	case !r.convert:
	case media == jsonType && body != "":
		return jsondata.Nodes(m, "", body)
	case media == hyperlambdaType:
		return syntax.Parse(m, body)
	case media == formType || media == jsonType: // either, when empty, has no nodes
		return decodeForm(m, body)
	}
	if strings.HasPrefix(media, "text/") {
		if valid, err := text.Valid(m, body); valid || err != nil {
			return value.NewNode("", value.String(strings.TrimPrefix(body, "\uFEFF"))), err
		}
	}
	return value.NewNode("", value.Text(value.KindBytes, body)), nil
}

func decodeForm(m *value.Meter, body string) (*value.Node, error) {
	form := value.NewNode("", value.Nil)
	return form, text.Split(m, body, []string{"&"}, func(pair string) error {
		if pair == "" {
			return nil
		}
		name, content, _ := strings.Cut(pair, "=")
		name, nameErr := text.URLDecode(m, name)
		content, contentErr := text.URLDecode(m, content)
		form.Add(name, value.String(content))
		return cmp.Or(nameErr, contentErr, m.Alloc(value.NodeSize))
	})
}
