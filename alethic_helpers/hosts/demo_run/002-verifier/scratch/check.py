from sympy import *
rho,w,mu,R,T=symbols('rho w mu R T',positive=True); z,t=symbols('z t',real=True)
x=Matrix([rho*cos(w*t),rho*sin(w*t),z]); r=sqrt(rho**2+z**2)
E=x.diff(t,2)+mu*x/r**3
for e in ([cos(w*t),sin(w*t),0],[-sin(w*t),cos(w*t),0],[0,0,1]): print(simplify(E.dot(Matrix(e))))
s=solve(E[0].subs({t:0,z:0}),rho); print(s,s[0].subs(w,2*pi/T),limit(s[0],w,0),simplify(s[0].subs(w,sqrt(mu/R**3))-R))
import math
from scipy.optimize import brentq
mu=3.986004418e14;w=7.292115e-5;R=6378137.
T=2*math.pi/w;r=(mu/w**2)**(1/3)
print(T,w*w,mu/w**2,r,r-R,w*w*r,mu/r**2)
m=r*(27.32*86400/T)**(2/3);print(m,1-m/3.844e8,1-3.83/3.84)
J=1.08e-3;print(1.5*J*(R/r)**2,brentq(lambda q:w*w*q-mu/q**2*(1+1.5*J*(R/q)**2),4e7,5e7)-r)
for g,d in((4.9028e12,3.844e8),(4.9028e12,3.633e8),(4.9028e12,3.564e8),(1.32712e20,1.496e11),(1.32712e20,1.471e11)):
    print(d,2*g*r/d**3/(mu/r**2),(g/(d-r)**2-g/d**2)/(mu/r**2))
print(mu/r/299792458**2)
