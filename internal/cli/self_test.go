//go:build self

package cli

import "testing"

// For naysay's sweep of itself, the quicker transcripts are also top-level tests; .ci/sweep skips
// TestScripts. A sweep selects only top-level tests, and must run them one at a time to tell whose child
// process fired a site.

func runScript(t *testing.T, name string) { runScripts(t, "testdata/script/"+name+".txtar") }

func TestScriptUsage(t *testing.T)              { runScript(t, "usage") }
func TestScriptList(t *testing.T)               { runScript(t, "list") }
func TestScriptHelpers(t *testing.T)            { runScript(t, "helpers") }
func TestScriptSeal(t *testing.T)               { runScript(t, "seal") }
func TestScriptVerify(t *testing.T)             { runScript(t, "verify") }
func TestScriptRegistry(t *testing.T)           { runScript(t, "registry") }
func TestScriptReview(t *testing.T)             { runScript(t, "review") }
func TestScriptReceiptRefused(t *testing.T)     { runScript(t, "receipt_refused") }
func TestScriptReceiptCommands(t *testing.T)    { runScript(t, "receipt_commands") }
func TestScriptReport(t *testing.T)             { runScript(t, "report") }
func TestScriptProve(t *testing.T)              { runScript(t, "prove") }
func TestScriptInit(t *testing.T)               { runScript(t, "init") }
func TestScriptDetectorBadCommand(t *testing.T) { runScript(t, "detector_bad_command") }
func TestScriptDetectorBadInputs(t *testing.T)  { runScript(t, "detector_bad_inputs") }
func TestScriptDetectorGoBuild(t *testing.T)    { runScript(t, "detector_go_build") }
func TestScriptDeclared(t *testing.T)           { runScript(t, "declared") }
func TestScriptShellStops(t *testing.T)         { runScript(t, "shell_stops") }
func TestScriptSqlStops(t *testing.T)           { runScript(t, "sql_stops") }
func TestScriptPythonStale(t *testing.T)        { runScript(t, "python_stale") }
func TestScriptPythonClocks(t *testing.T)       { runScript(t, "python_clocks") }
func TestScriptTestArgs(t *testing.T)           { runScript(t, "test_args") }
func TestScriptForge(t *testing.T)              { runScript(t, "forge") }
func TestScriptPythonTools(t *testing.T)        { runScript(t, "python_tools") }
func TestScriptPythonInstalls(t *testing.T)     { runScript(t, "python_installs") }
func TestScriptJavascriptErrors(t *testing.T)   { runScript(t, "javascript_errors") }
func TestScriptJavascriptBuild(t *testing.T)    { runScript(t, "javascript_build") }
func TestScriptJavascriptClocks(t *testing.T)   { runScript(t, "javascript_clocks") }
