// Package deployed tests the binary that the Dockerfile builds, as its users meet it.
//
// Its tests need Linux, root, curl and make, and run only with -deploy, which 'make deployment' gives.
package deployed
