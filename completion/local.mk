bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = completion/pmtap

zshcompletiondir = $(datadir)/zsh/site-functions
dist_zshcompletion_DATA = completion/_pmtap
