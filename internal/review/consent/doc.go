// Package consent remembers what the person at this machine has allowed in one workspace, such as showing the agent a
// hidden file.
//
// The answers lie in the user's configuration folder, where a cloned repository cannot plant one: an empty file each,
// under sidenote/allowed. Deleting that folder takes them all back.
package consent
