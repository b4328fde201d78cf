// Package functions holds the Lambda entry points. Its tests run their binaries
// against the policies in template.yaml.
package functions
