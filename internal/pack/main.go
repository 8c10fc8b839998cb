// Command pack puts a built naysay into a wheel and into npm packages. It publishes nothing, and the same
// inputs always give the same bytes. Run it at the top of the checkout, as .ci/package and goreleaser do:
//
//	go run ./internal/pack [-version v1.2.3] [-alone] BINARY DIR
//
// For a Linux binary on amd64, DIR gets:
//
//	naysay-1.2.3-py3-none-manylinux….whl   the binary, which pip puts on the PATH
//	naysay-linux-x64-1.2.3.tgz             @naysay/linux-x64: the binary
//	naysay-1.2.3.tgz                       naysay: a launcher, which depends on each platform's package
package main

import (
	"cmp"
	"debug/buildinfo"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/files/atomicfile"
)

const (
	summary  = "Finds the checks in your code that could be deleted without any test failing"
	homepage = "https://github.com/naysay/naysay"
	spdx     = "Apache-2.0"
)

// A release is what goes into the packages of one platform.
type release struct {
	version
	platform                platform
	binary, readme, licence []byte
}

// A file is a package, or a member of one.
type file struct {
	name       string
	content    []byte
	executable bool
}

func main() {
	log.SetFlags(0)
	tag := flag.String("version", "", "the `version`, if not the one that Go recorded in the binary")
	alone := flag.Bool("alone", false, "make the npm launcher depend on no other platform's package")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: pack [-version VERSION] [-alone] BINARY DIR")
	}
	r, err := load(flag.Arg(0), *tag)
	if err != nil {
		log.Fatal(err)
	}
	offered := platforms
	if *alone {
		offered = []platform{r.platform}
	}
	if err := os.MkdirAll(flag.Arg(1), 0o755); err != nil {
		log.Fatal(err)
	}
	for _, f := range []file{r.wheel(), r.npmBinary(), r.npmLauncher(offered)} {
		// goreleaser packs several platforms at once, and each writes the same launcher.
		path := filepath.Join(flag.Arg(1), f.name)
		if err := atomicfile.Write(path, f.content); err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
	}
}

func load(binary, tag string) (r release, err error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return r, err
	}
	if r.platform, err = platformOf(info); err != nil {
		return r, fmt.Errorf("%s: %w", binary, err)
	}
	if r.version, err = parseVersion(cmp.Or(tag, info.Main.Version)); err != nil {
		return r, err
	}
	for path, content := range map[string]*[]byte{binary: &r.binary, "README.md": &r.readme, "LICENSE": &r.licence} {
		if *content, err = os.ReadFile(path); err != nil {
			return r, err
		}
	}
	return r, nil
}
