package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachTenantHasItsOwnRule(t *testing.T) {
	handler, err := newService()
	require.NoError(t, err)
	for _, step := range []struct {
		method, path, body string
		status             int
		answer             string
	}{
		{"PUT", "/acme/rule.x", "(if (> (Assoc get 'total arguments) 100) 10 0)", http.StatusNoContent, ""},
		{"PUT", "/globex/rule.hl", "tenant\nreturn:x:-", http.StatusNoContent, ""},
		{"PUT", "/initech/rule.hl", "io.file.load:/secrets", http.StatusForbidden, `rule.hl:1:1: the slot "io.file.load"`},
		{"POST", "/initech/discount", "{}", http.StatusNotFound, "no rule"},
		{"PUT", "/initech/rule.x", "(let loop () (loop))", http.StatusNoContent, ""},
		{"POST", "/initech/discount", "{}", http.StatusUnprocessableEntity, "fuel limit"},
		{"POST", "/acme/discount", `{"total": 120}`, http.StatusOK, "10\n"},
		{"POST", "/acme/discount", `{"total": `, http.StatusBadRequest, "bad input"},
		{"POST", "/globex/discount", "{}", http.StatusOK, `"globex"`},
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(step.method, step.path, strings.NewReader(step.body)))
		assert.Equal(t, step.status, response.Code, step)
		assert.Contains(t, response.Body.String(), step.answer)
	}
}
