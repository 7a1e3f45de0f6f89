// Package git holds every call of the git program. It only reads, but for the demo's new repository.
//
// Git is optional: where the program or the repository is missing, each question gets an empty answer.
package git
