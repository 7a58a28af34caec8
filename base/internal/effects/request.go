package effects

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base/internal/jsondata"
	"github.com/xlc-vm/xlc/base/internal/text"
	"github.com/xlc-vm/xlc/bytecode/value"
	"github.com/xlc-vm/xlc/compiler/hyperlambda/syntax"
)

// The most bytes of a URL, and of a request's headers.
const maxURL, maxHeaders = 64 << 10, 64 << 10

// request is what an http.* statement asks for.
type request struct {
	call
	method  string
	url     *url.URL
	header  http.Header
	body    string
	timeout int
	convert bool
}

var (
	errEvents    = errors.New("reading a response line by line, with .sse, is not supported")
	errMultipart = errors.New("a multipart payload is not supported")
	errNoPayload = errors.New("the request needs a payload, with a value or with children, or a filename")
	errTimeout   = errors.New("the timeout must be from 1 to 600 seconds")
	errLongURL   = fmt.Errorf("the URL is longer than %d bytes", maxURL)
)

// textOf returns a node's resolved value as text.
func (c call) textOf(n *value.Node) (string, error) {
	v, err := n.Resolve(&c.Meter)
	if err != nil {
		return "", err
	}
	return text.Of(&c.Meter, v)
}

func (r *request) read(n *value.Node) error {
	if err := r.Spend(16 * n.Len()); err != nil {
		return err
	}
	known := []string{"headers", "token", "query", "url-params", "timeout", "payload", "filename", "convert"}
	for child := range n.Children() {
		if child.Name() == ".sse" {
			return errEvents
		} else if !slices.Contains(known, child.Name()) {
			return fmt.Errorf("%s is not one of the arguments %s", value.Excerpt(child.Name()), strings.Join(known, ", "))
		}
	}
	for _, step := range [...]func(*value.Node) error{r.readURL, r.readOptions, r.readHeaders, r.readBody} {
		if err := step(n); err != nil {
			return err
		}
	}
	return nil
}

func (r *request) readURL(n *value.Node) error {
	address, err := r.textOf(n)
	for parameter := range value.ChildrenOf(n.Child("url-params")).Nodes() {
		if err == nil {
			address, err = r.fill(address, parameter)
		}
	}
	if err != nil {
		return err
	}
	query, err := r.query(n.Child("query"))
	if err != nil {
		return err
	} else if len(address)+len(query) > maxURL {
		return errLongURL
	}
	given, err := url.Parse(address)
	if err != nil {
		return fmt.Errorf("the URL is not valid: %w", cause(err))
	}
	r.url = given.ResolveReference(given) // without dot segments
	if r.url.RawQuery != "" && query != "" {
		query = "&" + query
	}
	r.url.RawQuery = strings.ReplaceAll(r.url.RawQuery, " ", "%20") + query
	return r.admit(r.url)
}

// fill replaces a placeholder. The value is escaped, so that it cannot change the host, the path or the query around it.
func (r *request) fill(address string, parameter *value.Node) (string, error) {
	given, err := r.textOf(parameter)
	switch placeholder := "{" + parameter.Name() + "}"; {
	case err != nil:
		return "", err
	case len(address)+len(placeholder)+len(given) > maxURL:
		return "", errLongURL
	case !strings.Contains(address, placeholder):
		return "", fmt.Errorf("the URL has no placeholder %s", value.Excerpt(placeholder))
	case given == "." || given == "..":
		return "", fmt.Errorf("%q cannot fill the placeholder %s", given, value.Excerpt(placeholder))
	default:
		escaped, err := text.URLEncode(&r.Meter, given)
		if err != nil {
			return "", err
		}
		return text.Replace(&r.Meter, address, placeholder, strings.ReplaceAll(escaped, "+", "%20"))
	}
}

func (r *request) query(n *value.Node) (string, error) {
	if n == nil || n.Value().IsNil() {
		return r.pairs(value.ChildrenOf(n))
	}
	selection, err := n.Select(&r.Meter)
	if err != nil {
		return "", fmt.Errorf("query: %w", err)
	}
	return r.pairs(selection)
}

// pairs writes nodes as a query or a form.
func (r *request) pairs(selection value.Value) (string, error) {
	b, between := text.Builder{Meter: &r.Meter}, ""
	for n := range selection.Nodes() {
		if n.Len() > 0 {
			return "", fmt.Errorf("%s has children, which a query or a form cannot hold", value.Excerpt(n.Name()))
		}
		content, err := r.textOf(n)
		name, nameErr := text.URLEncode(&r.Meter, n.Name())
		content, contentErr := text.URLEncode(&r.Meter, content)
		for _, part := range [...]string{between, name, "=", content} {
			b.Add(part)
		}
		if between = "&"; err != nil || nameErr != nil || contentErr != nil || !b.Spend(32) {
			return "", cmp.Or(err, nameErr, contentErr, b.Err())
		}
	}
	return b.Text()
}

func (r *request) readOptions(n *value.Node) error {
	if convert := n.Child("convert"); convert != nil {
		v, err := convert.Resolve(&r.Meter)
		if r.convert = value.Truth(v); err != nil {
			return err
		}
	}
	if timeout := n.Child("timeout"); timeout != nil {
		v, err := timeout.Resolve(&r.Meter)
		if err != nil {
			return err
		} else if r.timeout, err = value.AsInt(v); err != nil || r.timeout < 1 || r.timeout > 600 {
			return errTimeout
		}
	}
	return nil
}

func (r *request) hasBody() bool { return r.method != http.MethodGet && r.method != http.MethodDelete }

// readHeaders leaves it to package http to refuse a name or a value that would break out of its line.
func (r *request) readHeaders(n *value.Node) error {
	r.header = http.Header{}
	size := 0
	add := func(name, prefix string, from *value.Node) error {
		content, err := r.textOf(from)
		if size += len(name) + len(content) + 4; size > maxHeaders {
			return fmt.Errorf("the headers are longer than %d bytes", maxHeaders)
		}
		switch name = http.CanonicalHeaderKey(name); {
		case name == "Host":
			return errors.New("the Host header cannot be set, since the URL names the host")
		case !r.hasBody() && strings.HasPrefix(name, "Content-"):
			return fmt.Errorf("a %s request has no content, and so no header %s", r.method, value.Excerpt(name))
		}
		r.header.Add(name, prefix+content)
		return err
	}
	for header := range value.ChildrenOf(n.Child("headers")).Nodes() {
		if err := add(header.Name(), "", header); err != nil {
			return err
		}
	}
	if len(r.header) == 0 {
		if r.header.Set("Accept", jsonType); r.hasBody() {
			r.header.Set("Content-Type", jsonType)
		}
	}
	if token := n.Child("token"); token != nil {
		r.header.Del("Authorization")
		return add("Authorization", "Bearer ", token)
	}
	return nil
}

func (r *request) readBody(n *value.Node) (err error) {
	switch payload, filename := n.Child("payload"), n.Child("filename"); {
	case !r.hasBody() && (payload != nil || filename != nil):
		err = fmt.Errorf("a %s request takes no payload or filename", r.method)
	case !r.hasBody():
	case payload != nil:
		r.body, err = r.encode(payload)
	case filename != nil:
		r.body, err = r.file(filename)
	default:
		err = errNoPayload
	}
	return cmp.Or(err, r.Spend(len(r.body)))
}

func (r *request) encode(payload *value.Node) (string, error) {
	if !payload.Value().IsNil() {
		v, err := payload.Resolve(&r.Meter)
		if err != nil {
			return "", err
		}
		return r.content(v, "the payload")
	} else if payload.Len() == 0 && payload.Shape() == value.ShapeNone {
		return "", errNoPayload
	}
	var body []byte
	var err error
	switch media, nodes := mediaType(r.header), value.ChildrenOf(payload); {
	case media == jsonType:
		r.header.Set("Content-Type", cmp.Or(r.header.Get("Content-Type"), jsonType))
		body, err = jsondata.AppendNodes(&r.Meter, nil, nodes, jsondata.Options{Resolve: true})
	case media == hyperlambdaType:
		body, err = syntax.Append(&r.Meter, nil, nodes, syntax.Options{})
	case media == formType:
		return r.pairs(nodes)
	case strings.HasPrefix(media, "multipart/"):
		err = errMultipart
	default:
		err = fmt.Errorf("nodes cannot be sent as %s; give the payload a value", value.Excerpt(r.header.Get("Content-Type")))
	}
	return string(body), err
}

// file reads a body as io.file.load would, and so only where the caller could.
func (r *request) file(filename *value.Node) (string, error) {
	loader, signature := r.call, loadSignature()
	if loader.slot = &signature; !loader.vocabulary().Grants(loader.slot) {
		return "", errors.New("sending a filename needs io.file.load, which is not in the vocabulary")
	}
	subject, err := filename.Resolve(&r.Meter)
	if err != nil {
		return "", err
	}
	p, err := loader.readable(subject)
	if err != nil {
		return "", err
	}
	return p.bytes()
}
