// Siteverify is the Lambda function that spends passes for sites' back ends.
package main

import (
	"gestalt/functions/internal/web"
	"gestalt/internal/gate"
)

func main() { web.Serve(gate.Verify) }
