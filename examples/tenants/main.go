// Tenants is a service in which each tenant prices orders by a rule of its own, in Hyperlambda or x-lang.
//
//	go run ./examples/tenants
//	curl -X PUT localhost:8080/acme/rule.x -d "(if (> (Assoc get 'total arguments) 100) 10 0)"
//	curl localhost:8080/acme/discount -d '{"total": 120}'
//
// A rule that names a slot outside the vocabulary is refused when it is uploaded. One that loops is stopped when it
// runs, and other tenants do not notice. Telling who may speak for a tenant is left out.
package main

import (
	"errors"
	"io"
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/xlc-vm/xlc/base"
)

const maxBody = 1 << 20

type service struct {
	sandbox *base.Base
	rules   sync.Map // tenant to *base.Program
}

func newService() (http.Handler, error) {
	sandbox, err := base.New(base.Allow("@pure"), base.Static(), base.Fuel(1_000_000), base.Memory(8<<20))
	if err != nil {
		return nil, err
	}
	s, routes := &service{sandbox: sandbox}, http.NewServeMux()
	routes.HandleFunc("PUT /{tenant}/{file}", s.upload)
	routes.HandleFunc("POST /{tenant}/discount", s.discount)
	return http.MaxBytesHandler(routes, maxBody), nil
}

func (s *service) upload(w http.ResponseWriter, r *http.Request) {
	source, err := io.ReadAll(r.Body)
	if err != nil {
		fail(w, err)
		return
	}
	// Each tenant's base is a child of the sandbox, with one more name.
	var rule *base.Program
	own, err := s.sandbox.Child(base.Bind("tenant", r.PathValue("tenant")))
	if err == nil {
		rule, err = own.Compile(r.PathValue("file"), string(source))
	}
	if err != nil {
		fail(w, err)
		return
	}
	s.rules.Store(r.PathValue("tenant"), rule)
	w.WriteHeader(http.StatusNoContent)
}

func (s *service) discount(w http.ResponseWriter, r *http.Request) {
	rule, found := s.rules.Load(r.PathValue("tenant"))
	if !found {
		http.Error(w, "this tenant has no rule", http.StatusNotFound)
		return
	}
	order, err := io.ReadAll(r.Body)
	if err != nil {
		fail(w, err)
		return
	}
	var answer []byte
	result, err := rule.(*base.Program).Run(r.Context(), base.JSON(order))
	if err == nil {
		answer, err = result.JSON()
	}
	if err != nil {
		fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Write(append(answer, '\n')) //nolint:errcheck // the client has gone
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if _, ok := errors.AsType[*base.CapabilityError](err); ok {
		status = http.StatusForbidden
	} else if _, ok := errors.AsType[*base.LimitError](err); ok {
		status = http.StatusUnprocessableEntity
	}
	http.Error(w, err.Error(), status)
}

func main() {
	handler, err := newService()
	if err != nil {
		log.Fatal(err)
	}
	server := http.Server{Addr: "localhost:8080", Handler: handler, ReadTimeout: 10 * time.Second}
	log.Println("listening on", server.Addr)
	log.Fatal(server.ListenAndServe())
}
