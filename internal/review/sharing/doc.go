// Package sharing makes a file's review public: it moves the threads to the queue beside the file, gives git the
// attributes that a queue needs, and says who will be able to read what.
package sharing
