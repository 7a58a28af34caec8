// Package sandboxtest tests the promises of docs/security.md, for both languages at once. It has only tests.
package sandboxtest
