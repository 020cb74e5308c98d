"""Who may read what: the rule, the view, the barrier, the gate and the audit."""
