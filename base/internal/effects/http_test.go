package effects_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/xlc-vm/xlc/base"
)

// server is a loopback server of the test's own. Any path that it does not know describes the request.
type server struct {
	*httptest.Server
	requests atomic.Int64
}

func newServer(t *testing.T) *server {
	t.Helper()
	s := new(server)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		switch r.URL.Path {
		case "/redirect":
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		case "/silent":
			<-r.Context().Done()
		case "/endless":
			for piece := make([]byte, 1<<16); r.Context().Err() == nil; {
				_, _ = w.Write(piece)
			}
		case "/mirror":
			w.Header().Set("Content-Type", r.Header.Get("Content-Type"))
			w.WriteHeader(http.StatusTeapot)
			_, _ = io.Copy(w, r.Body)
		default:
			body, _ := io.ReadAll(r.Body)
			w.Header().Set("Content-Type", "text/plain")
			fmt.Fprintf(w, "%s %s [%s%s] %s", r.Method, r.RequestURI, r.Header.Get("Authorization"), r.Referer(), body)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) granted() base.Option { return base.AllowNet(s.Listener.Addr().String()) }

// call writes a statement, and returns the content of its answer.
func (s *server) call(slot, path, children string) string {
	return slot + ":" + strconv.Quote(s.URL+path) + children + "\nreturn:x:-/*/content"
}

func TestRequests(t *testing.T) {
	s := newServer(t)
	h := newHost(t, s.granted())
	h.gives(`"GET /a?x=1&q%26=a+b%26c [Bearer t] "`, s.call("http.get", "/a?x=1", "\n   token:t\n   query\n      q&:a b&c"))
	h.gives(`"DELETE /a?k=1&m=2 [] "`, ".q\n   k:1\n   m:2\n"+s.call("http.delete", "/a", "\n   query:x:@.q/*"))
	h.gives(`"GET /u/..%2Fa%20b%3F%23/x [] "`, s.call("http.get", "/u/{id}/x", "\n   url-params\n      id:../a b?#"))
	h.gives(`"POST / [] {\"n\":1}"`, ".n:int:1\n"+s.call("http.post", "/", "\n   payload\n      n:x:@.n"))
	h.gives(`"PUT / [] raw"`, s.call("http.put", "/", "\n   payload:raw"))
	h.gives(`"PATCH / [] {\"a\":[1,true]}"`,
		fmt.Sprintf(`(Assoc get 'content (http.patch %q '((payload (a 1 #t)))))`, s.URL))
	h.gives(`["status",418]`, fmt.Sprintf(`(let ((e (first (http.post "%s/mirror" '((payload . "1"))))))
		(list (first e) (rest e)))`, s.URL))
	for _, media := range []string{"json; charset=utf-8", "x-www-form-urlencoded", "x-hyperlambda"} {
		children := "\n   convert:true\n   headers\n      content-type:application/" + media + "\n   payload\n      k:a &é"
		h.gives(`{"k":"a &é"}`, "http.post:"+strconv.Quote(s.URL+"/mirror")+children+"\nreturn-nodes:x:-/*/content/*")
	}
}

func TestFaultyRequestsAreNotSent(t *testing.T) {
	s := newServer(t)
	h := newHost(t, s.granted())
	for children, message := range map[string]string{
		".sse": "not supported", "heders": "not one of the arguments", "timeout:0": "1 to 600", "payload:a": "no payload",
		"token:\"a\\r\\nX: b\"": "invalid header", "headers\n      Host:other": "Host header",
		"headers\n      Content-Type:a": "no content", "url-params\n      id:..": "cannot fill",
		"url-params\n      other:1": "no placeholder",
	} {
		h.fails(message, s.call("http.get", "/{id}", "\n   "+children))
	}
	h.fails("needs a payload", s.call("http.post", "/", ""))
	h.fails("multipart", s.call("http.post", "/", "\n   headers\n      Content-Type:multipart/form-data\n   payload\n      a:b"))
	h.fails("absolute http", "http.get:/relative")
	assert.Zero(t, s.requests.Load())
}

func TestOnlyListedHostsAreCalled(t *testing.T) {
	listed, other := newServer(t), newServer(t)
	h := newHost(t, listed.granted())
	h.fails("has not granted", other.call("http.get", "/", ""))
	h.fails("redirect was refused", listed.call("http.get", "/redirect?to="+other.URL, ""))
	assert.Zero(t, other.requests.Load())

	h.gives(`"GET /b [Bearer t] "`, listed.call("http.get", "/redirect?to=/b", "\n   token:t"))
	newHost(t, listed.granted(), other.granted()).
		gives(`"GET / [] "`, listed.call("http.get", "/redirect?to="+other.URL, "\n   token:t"))
}

func TestURLPins(t *testing.T) {
	s := newServer(t)
	h := newHost(t, s.granted(), base.Allow("http.get:"+s.URL+"/open/*", "http.get:"+s.URL+"/redirect"))
	h.gives(`"GET /open/a?q=/ [] "`, s.call("http.get", "/x/../open/a?q=/", ""))
	for _, path := range []string{"/shut", "/open/../shut", "/open/%2e%2e", "/open/..%2fshut", `/open/..\shut`, "/redirect?to=/shut"} {
		h.fails("pins http.get", s.call("http.get", path, ""))
	}
}

func TestSendingAFileNeedsTheRightToLoadIt(t *testing.T) {
	s, folder := newServer(t), t.TempDir()
	write(t, folder, map[string]string{"a": "text"})
	source := s.call("http.post", "/", "\n   filename:/a")
	newHost(t, s.granted(), base.AllowRead(folder)).gives(`"POST / [] text"`, source)
	newHost(t, s.granted(), base.AllowRead(folder), base.Deny("load-file")).fails("needs io.file.load", source)
	newHost(t, s.granted(), base.AllowRead(folder), base.Allow("io.file.load:/b")).fails("pins io.file.load", source)
}

func TestAServerCannotOutlastTheLimits(t *testing.T) {
	s := newServer(t)
	newHost(t, s.granted(), base.Timeout(50*time.Millisecond)).
		fails("time limit", "try\n   http.get:"+strconv.Quote(s.URL+"/silent")+"\n.catch")
	newHost(t, s.granted(), base.Memory(1<<20)).fails("memory limit", s.call("http.get", "/endless", ""))
}
