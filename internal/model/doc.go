// Package model holds afterword's words as types: days, pages, traffic,
// commits, edits, verdicts and follow-ups. It imports no other part of afterword.
// Their public JSON is in package wire, and their stored forms are in package store.
package model
