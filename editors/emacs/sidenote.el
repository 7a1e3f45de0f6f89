;;; sidenote.el --- Review comments through eglot  -*- lexical-binding: t -*-

;;; Commentary:
;; Load this file, then run M-x eglot in a Markdown buffer, or M-x sidenote in any other.

;;; Code:

(require 'eglot)

(add-to-list 'eglot-server-programs '((markdown-mode gfm-mode) "sidenote" "lsp"))

(defun sidenote ()
  "Show review comments in this project's buffers of the current major mode.
Eglot runs one server for a buffer, so this takes the place of the language's own."
  (interactive)
  (let ((eglot-server-programs `((,major-mode "sidenote" "lsp"))))
    (call-interactively #'eglot)))

(defun sidenote--run (command)
  "Run the server's COMMAND on the current document."
  (jsonrpc-request (eglot-current-server) :workspace/executeCommand (list :command command)))

(defun sidenote-preview ()
  "Open the preview in the browser."
  (interactive)
  (sidenote--run "sidenote.openPreview"))

(defun sidenote-send ()
  "Send the new comments to the agent."
  (interactive)
  (sidenote--run "sidenote.send"))

(provide 'sidenote)
;;; sidenote.el ends here
