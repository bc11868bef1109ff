// Package view holds the rules about views and how they inherit.
package view
