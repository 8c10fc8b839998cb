package main

import (
	_ "embed"
	"encoding/json"
	"maps"
	"strings"

	"github.com/naysay/naysay/internal/lang/javascript/finder"
)

//go:embed launcher.cjs
var launcher []byte

func (p platform) npmName() string { return "@naysay/" + p.os + "-" + p.cpu }

// npmBinary is the package that a package manager installs only on its platform.
func (r release) npmBinary() file {
	return r.npmPackage(r.platform.npmName(), map[string]any{
		"description": "The naysay program for " + r.platform.os + " on " + r.platform.cpu + ". Install the package naysay, which runs it",
		"os":          []string{r.platform.os},
		"cpu":         []string{r.platform.cpu},
		// Yarn would otherwise keep the binary in a zip file.
		"preferUnplugged": true,
	}, file{name: "package/bin/" + r.platform.program(), content: r.binary, executable: true})
}

// npmLauncher is the package that users ask for.
func (r release) npmLauncher(offered []platform) file {
	binaries := map[string]string{}
	for _, p := range offered {
		binaries[p.npmName()] = r.npm
	}
	return r.npmPackage("naysay", map[string]any{
		"description":          summary,
		"bin":                  map[string]string{"naysay": "launcher.cjs"},
		"dependencies":         map[string]string{"@babel/parser": finder.PinnedParser},
		"optionalDependencies": binaries,
	}, file{name: "package/launcher.cjs", content: launcher, executable: true}, file{name: "package/README.md", content: r.readme})
}

func (r release) npmPackage(name string, fields map[string]any, members ...file) file {
	maps.Copy(fields, map[string]any{
		"name": name, "version": r.npm, "license": spdx,
		"repository": map[string]string{"type": "git", "url": "git+" + homepage + ".git"},
	})
	common := []file{
		{name: "package/package.json", content: append(must(json.MarshalIndent(fields, "", "  ")), '\n')},
		{name: "package/LICENSE", content: r.licence},
	}
	// As `npm pack` names it.
	stem := strings.NewReplacer("@", "", "/", "-").Replace(name)
	return file{name: stem + "-" + r.npm + ".tgz", content: tarball(append(common, members...))}
}
